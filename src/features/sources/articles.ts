import type { OutboundRequest, OutboundResponse } from '../../platform/outbound/client.ts';
import type { View } from '../../platform/store/handles.ts';
import { readReportFile } from '../reports/files.ts';
import type { Channel } from './arrivals.ts';
import type { Item } from './modules/types.ts';
import { isNewVersion } from './origins.ts';

type Get = (url: string, request: OutboundRequest) => Promise<OutboundResponse>;

/** Gives each new or edited item the text of the page that it links to. Where that fails, its summary stands. */
export async function* withArticles(items: Item[], view: View, channel: Channel, get: Get): AsyncGenerator<Item> {
  async function articleAt(url: string): Promise<string> {
    try {
      const { body } = await get(url, { megabytes: 10, seconds: 20 });
      return (await readReportFile({ name: 'article.html', bytes: body })).text;
    } catch (error) {
      if ((error as Error).name === 'AbortError') throw error;
      return '';
    }
  }

  for (const item of items) {
    if (!('report' in item)) {
      yield item;
      continue;
    }
    const { report } = item;
    // Pages change with every advertisement, so only the feed says whether an article was edited.
    const version = `${report.title}\n${report.text}`;
    const article =
      report.url && (await isNewVersion(view, channel, report, version)) ? await articleAt(report.url) : '';
    yield {
      ...item,
      report: { ...report, version, text: article.length > report.text.length ? article : report.text },
    };
  }
}
