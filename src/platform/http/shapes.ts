import Type, { type Static, type TSchema, type TSchemaOptions } from 'typebox';

// These use the plain `type` and `enum` keywords, which serialise far faster than a union does.

export const Nullable = <T extends TSchema>(schema: T) =>
  Type.Unsafe<Static<T> | null>({ ...schema, type: [(schema as { type?: string }).type, 'null'] });

export const OneOf = <T extends string>(values: readonly T[], options: TSchemaOptions = {}) =>
  Type.Unsafe<T>({ type: 'string', enum: values, ...options });

export const Id = (description?: string) => Type.String({ format: 'uuid', description });

export const Time = (description?: string) => Type.String({ format: 'date-time', description });

/** A field of a request body that may be left out or null. */
export const Maybe = <T extends TSchema>(schema: T) => Type.Optional(Nullable(schema));

/** An object in a request body. A field that it does not list is refused. */
export const Fields = <P extends Record<string, TSchema>>(properties: P) =>
  Type.Object(properties, { additionalProperties: false });

export const Page = <T extends TSchema>(row: T) =>
  Type.Object({
    next: Nullable(Type.String({ description: 'The address of the next page; null on the last.' })),
    previous: Nullable(Type.String({ description: 'The address of the page before; null on the first.' })),
    results: Type.Array(row),
  });
