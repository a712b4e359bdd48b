import PostalMime, { type Attachment, decodeWords, type Email } from 'postal-mime';
import { invalid, Refusal } from '../../platform/errors.ts';
import { MILLISECOND } from '../../platform/time.ts';
import { htmlToText } from './html-text.ts';
import { checkTextSize } from './limits.ts';
import type { Document, NamedBytes } from './types.ts';

const SENDER_HEADERS = new Set(['from', 'sender', 'reply-to', 'return-path', 'x-originating-ip']);
/** The sender may be a colleague, or forged. Analysis heeds this advice for all that follows, so it stands last. */
const FORGEABLE = 'A sender can be forged, so these should be vetted before blocking:';
/** A word that may be an address by itself, as against a part of a link. */
const ADDRESS = /(?<=^|[\s<("':,])[\w.+-]{1,64}@[\w.-]{0,252}\w/g;
const EXTENSIONS: Record<string, string> = { 'message/rfc822': '.eml', 'text/html': '.html' };

type ReadAttached = (file: NamedBytes) => Promise<Document>;

/** A phishing mail greets its victim by address, which must not be taken for an indicator. */
function withoutRecipients(text: string, { to = [], cc = [], from }: Email): string {
  const recipients = new Set(
    [...to, ...cc].flatMap((one) => one.group ?? one).map(({ address }) => address?.toLowerCase() ?? ''),
  );
  // A mail to hidden recipients is often addressed to its own sender.
  recipients.delete(from?.address?.toLowerCase() ?? '');
  return text.replace(ADDRESS, (address) => (recipients.has(address.toLowerCase()) ? '[recipient]' : address));
}

async function describe({ filename, mimeType, content }: Attachment, read: ReadAttached): Promise<string> {
  const name = filename ?? `unnamed ${mimeType}`;
  try {
    const bytes = Buffer.from(content as ArrayBuffer);
    const { text } = await read({ name: name + (EXTENSIONS[mimeType] ?? ''), bytes });
    return `Attachment: ${name}\n\n${text}`;
  } catch (error) {
    if (!(error instanceof Refusal) || error.status === 413) throw error;
    return `Attachment: ${name} (not read: ${error.message.split('. ')[0]})`;
  }
}

/** The sender is not given as the source, since analysis trusts a publisher's own domain. */
export async function readEml(bytes: Buffer, readAttached: ReadAttached): Promise<Document> {
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  if (mail.headers.length < 2 || !(mail.from || mail.subject))
    throw invalid('The EML file is broken: its headers cannot be read.');
  const senders = mail.headers.filter(({ key }) => SENDER_HEADERS.has(key));
  // The two bodies of a phishing mail may differ, so the plain one adds the lines that the other lacks.
  const shown = htmlToText(mail.html ?? '', { linkTargets: true });
  const shownWords = new Set(shown.split(/[\s<>]+/));
  const addsWords = (line: string) => line.split(/[\s<>]+/).some((word) => word && !shownWords.has(word));
  const plain = shown ? mail.text?.split('\n').filter(addsWords).join('\n') : mail.text;
  const parts = [shown, plain?.trim()];
  let size = 0;
  for (const attachment of mail.attachments) {
    const text = await describe(attachment, readAttached);
    size += text.length;
    checkTextSize(size);
    parts.push(text);
  }
  parts.push(
    [FORGEABLE, ...senders.map(({ originalKey, value }) => `${originalKey}: ${decodeWords(value)}`)].join('\n'),
  );
  return {
    title: mail.subject ?? '',
    text: withoutRecipients(parts.filter(Boolean).join('\n\n'), mail),
    publishedAt: Date.parse(mail.date ?? '') * MILLISECOND || undefined,
  };
}
