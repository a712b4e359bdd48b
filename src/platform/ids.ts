import { v5 } from 'uuid';

const NAMESPACE = '5c1f7a52-8e0b-4d5e-9a37-6b1d0c9e42f8';
const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/i;

/** The same parts always give the same id. */
export const derivedId = (...parts: (string | number)[]) => v5(Buffer.from(parts.join('\n')), NAMESPACE);

export const readId = (text: string) => (UUID.test(text) ? text.toLowerCase() : null);
