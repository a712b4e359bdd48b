import { createClient } from '../../../src/client/client.ts';
import { extract } from '../../../src/extract/extract.ts';
import { connectAssistant } from '../../../test/support/mcp.ts';
import { timed } from '../../support/figures.ts';
import type { Section } from '../run.ts';
import { nth, times } from '../sampling.ts';
import type { Stock } from '../stock.ts';
import { msAt, type Timing } from '../timing.ts';

const valuesOf = ({ iocs }: Stock, count: number, index: number): string[] =>
  times(count, (at) => nth(iocs.rows, index * count + at).value);

/** The client and the MCP server, each in turns with the same call made directly, and the extractor. */
export const libraries: Section = async ({ stage, stocks, line, time }) => {
  const stock = await stocks.plain();
  const client = createClient({ url: stage.url, key: stock.account.secret });
  const assistant = await connectAssistant(stage.url, stock.account.secret);
  const ways = {
    'the client': (values: string[]) => client.lookUpIocs({ values }),
    async MCP(values: string[]) {
      const { isError, content } = await assistant.callTool({ name: 'look_up_indicators', arguments: { values } });
      if (isError) throw new Error(JSON.stringify(content));
    },
  };
  for (const [way, lookUp] of Object.entries(ways)) {
    for (const count of [1, 1000]) {
      await line(`A lookup of ${count} through ${way}`, async () => {
        const direct: Timing[] = [];
        const figures = await time(1500, 200, async (index) => {
          const values = valuesOf(stock, count, index);
          direct.push({ ms: (await timed(() => stock.client.post('/iocs/lookup/', { values })))[0] });
          return { ms: (await timed<unknown>(() => lookUp(values)))[0] };
        });
        return { ...figures, 'direct ms': msAt(direct, 50) };
      });
    }
  }
  await assistant.close();

  const texts = {
    'a news item': (index: number) => nth(stage.corpus.fresh, index).text,
    '20 kB': () => stage.nextReport().text,
    '1 MB': () => times(50, () => stage.nextReport().text).join('\n\n'),
  };
  for (const [size, textAt] of Object.entries(texts)) {
    await line(`extract, of ${size}`, () =>
      time(1500, 200, async (index) => {
        const text = textAt(index);
        return { ms: (await timed(async () => extract(text)))[0] };
      }),
    );
  }
};
