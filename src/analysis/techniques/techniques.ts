import model from './data/model.json' with { type: 'json' };
import { techniqueFinder } from './finder.ts';

/** The ATT&CK techniques whose ids a text writes out, then those that it names or describes. */
export const findTechniques = techniqueFinder(model);
