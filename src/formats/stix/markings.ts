import type { Tlp } from '../tlp.ts';

function tlp1(level: string, uuid: string) {
  return {
    type: 'marking-definition',
    spec_version: '2.1',
    id: `marking-definition--${uuid}`,
    created: '2017-01-20T00:00:00.000Z',
    definition_type: 'tlp',
    name: `TLP:${level.toUpperCase()}`,
    definition: { tlp: level },
  };
}

const AMBER = tlp1('amber', 'f88d31f6-486f-44da-b317-01333bde0b82');

const AMBER_STRICT = {
  type: 'marking-definition',
  spec_version: '2.1',
  id: 'marking-definition--939a9414-2ddd-4d32-a0cd-375ea402b003',
  created: '2022-10-01T00:00:00.000Z',
  name: 'TLP:AMBER+STRICT',
  extensions: {
    'extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d': {
      extension_type: 'property-extension',
      tlp_2_0: 'amber+strict',
    },
  },
};

/** The TLP 1 markings are the ones that every consumer knows, so TLP 2.0 is used only for what they cannot say. */
export const MARKINGS: Record<Tlp, { type: string; id: string }[]> = {
  'TLP:CLEAR': [tlp1('white', '613f2e26-407d-48c7-9eca-b8e91df99dc9')],
  'TLP:GREEN': [tlp1('green', '34098fce-860f-48ae-8e50-ebd3cc5e41da')],
  'TLP:AMBER': [AMBER],
  'TLP:AMBER+STRICT': [AMBER, AMBER_STRICT],
  'TLP:RED': [tlp1('red', '5e57c739-391a-4eb3-b6be-7d15ca92d5ed')],
};
