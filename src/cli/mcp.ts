import type { Command } from 'commander';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('Serve the API at WATCHFLOOR_URL to an AI assistant over standard input and output, as WATCHFLOOR_KEY')
    .action(async () => {
      const [{ connectMcp }, { serveStdio }] = await Promise.all([
        import('../mcp/server.ts'),
        import('@modelcontextprotocol/server/stdio'),
      ]);
      serveStdio(await connectMcp());
    });
}
