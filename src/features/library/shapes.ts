import Type, { type TSchema } from 'typebox';
import { VICTIM_ROLES } from '../../analysis/profile/types.ts';
import { Id, OneOf } from '../../platform/http/shapes.ts';

export const References = <P extends Record<string, TSchema>>(extra: P) =>
  Type.Array(Type.Object({ id: Id(), name: Type.String(), ...extra }));

export const Techniques = <P extends Record<string, TSchema>>(extra: P) =>
  Type.Array(Type.Object({ id: Type.String({ description: 'An ATT&CK id.' }), name: Type.String(), ...extra }));

export const Victims = Type.Array(Type.Object({ name: Type.String(), role: OneOf(VICTIM_ROLES) }));

export const Sectors = Type.Array(Type.String(), { description: 'Targeted sectors, from STIX `industry-sector-ov`.' });

export const Regions = Type.Array(Type.String(), {
  description: 'Targeted countries (ISO 3166-1 alpha-2) and wider areas (STIX `region-ov`).',
});
