// From the top down. A layer may import only from those after it.
const LAYERS = [
  'cli',
  'mcp',
  'client',
  'extract',
  'server',
  'enrichment',
  'features',
  'schema',
  'analysis',
  'formats',
  'platform',
];

export default {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    // That module is only in pdfmake's types.
    {
      name: 'no-unresolved',
      severity: 'error',
      from: {},
      to: { couldNotResolve: true, pathNot: 'pdfmake/interfaces' },
    },
    {
      name: 'no-dev-dependencies',
      severity: 'error',
      from: {},
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only', 'npm'] },
    },
    ...LAYERS.slice(1).map((layer, index) => ({
      name: `${layer}-imports-downwards`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${LAYERS.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'analysis-and-formats-are-pure',
      severity: 'error',
      from: { path: '^src/(analysis|formats|extract)/' },
      to: { path: '^src/(server|enrichment|features|schema|platform/(store|http|jobs))/' },
    },
    {
      name: 'the-client-stands-alone',
      severity: 'error',
      from: { path: '^src/client/' },
      to: { pathNot: '^src/client/', dependencyTypesNot: ['core'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
