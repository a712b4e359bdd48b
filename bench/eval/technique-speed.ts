import { findTechniques } from '../../src/analysis/techniques/techniques.ts';
import type { Measure } from './measure.ts';
import { timeOnTexts } from './timing.ts';

export const techniqueSpeed: Measure = {
  name: 'technique-speed',
  title: 'Finding techniques, one thread',
  run: (dataFolder) => timeOnTexts(dataFolder, findTechniques),
};
