import { NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { CRITICALITIES } from '../../../src/analysis/profile/types.ts';
import { call } from '../../kit/api.ts';
import { FormDialog, textOf } from '../../kit/dialogs.tsx';
import { sentenceCase } from '../../kit/marks.tsx';
import { useVocabulary } from '../../kit/vocabulary.ts';
import type { Dependency, Entity, Organization } from './rows.ts';

const UNSTATED = { value: '', label: 'Not stated' };

/** Until the list has come, the stored choice stands in for it, so that saving does not clear that. */
const offered = (choices: (typeof UNSTATED)[], stored?: string | null) => [
  UNSTATED,
  ...(choices.length === 0 && stored ? [{ value: stored, label: stored }] : choices),
];

const textsOf = (fields: FormData, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, textOf(fields, name)]));

const companyOf = (fields: FormData) => ({
  domains: textOf(fields, 'domains')?.match(/[^\s,;]+/g) ?? [],
  aliases: textOf(fields, 'aliases')?.split(/\s*\n\s*/) ?? [],
});

const Name = ({ value }: { value?: string }) => (
  <TextInput name="name" label="Name" defaultValue={value} maxLength={300} required data-autofocus />
);

const CompanyFields = ({ company }: { company?: Organization | Dependency }) => (
  <SimpleGrid cols={{ base: 1, xs: 2 }}>
    <Textarea
      name="domains"
      label="Domains"
      description="One a line."
      rows={3}
      defaultValue={company?.domains.join('\n')}
    />
    <Textarea
      name="aliases"
      label="Aliases"
      description="Brands and former names, one a line."
      rows={3}
      defaultValue={company?.aliases.join('\n')}
    />
  </SimpleGrid>
);

export function OrganizationDialog({ organization }: { organization?: Organization }) {
  const { countries, sectors } = useVocabulary();
  const navigate = useNavigate();
  function save(fields: FormData) {
    const body = { ...textsOf(fields, 'name', 'country', 'sector'), ...companyOf(fields) };
    return organization
      ? call<Organization>('PATCH', `organizations/${organization.id}/`, body)
      : call<Organization>('POST', 'organizations/', body);
  }
  return (
    <FormDialog
      label={organization ? 'Edit' : 'New organization'}
      title={organization?.name}
      submit={organization ? 'Save' : 'Create'}
      button={organization ? {} : { variant: 'filled' }}
      act={save}
      onDone={({ id }) => organization ?? navigate(`/organizations/${id}`)}
    >
      <Name value={organization?.name} />
      <CompanyFields company={organization} />
      {/* A list that came after its field would lose the stored choice. */}
      <SimpleGrid cols={{ base: 1, xs: 2 }} key={countries.length}>
        <NativeSelect
          name="country"
          label="Country"
          data={offered(countries, organization?.country)}
          defaultValue={organization?.country ?? ''}
        />
        <NativeSelect
          name="sector"
          label="Sector"
          data={offered(sectors, organization?.sector)}
          defaultValue={organization?.sector ?? ''}
        />
      </SimpleGrid>
    </FormDialog>
  );
}

export function DependencyDialog({ kind, path, row }: { kind: Entity['type']; path: string; row?: Dependency }) {
  const save = (fields: FormData) =>
    call(row ? 'PATCH' : 'POST', path, {
      ...textsOf(fields, 'name', 'criticality', 'description'),
      ...(kind === 'supplier' ? companyOf(fields) : textsOf(fields, 'vendor', 'product', 'version')),
    });
  return (
    <FormDialog
      label={row ? 'Edit' : `Add ${kind}`}
      title={row?.name}
      submit="Save"
      button={row && { size: 'compact-xs', 'aria-label': `Edit ${row.name}` }}
      act={save}
    >
      <Name value={row?.name} />
      {kind === 'supplier' ? (
        <CompanyFields company={row} />
      ) : (
        <SimpleGrid cols={{ base: 1, xs: 3 }}>
          {(['vendor', 'product', 'version'] as const).map((name) => (
            <TextInput key={name} name={name} label={sentenceCase(name)} defaultValue={row?.[name] ?? ''} />
          ))}
        </SimpleGrid>
      )}
      <NativeSelect
        name="criticality"
        label="Criticality"
        data={CRITICALITIES.map((value) => ({ value, label: sentenceCase(value) }))}
        defaultValue={row?.criticality ?? 'medium'}
      />
      <Textarea name="description" label="Description" rows={5} resize="vertical" defaultValue={row?.description} />
    </FormDialog>
  );
}
