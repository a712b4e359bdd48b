import {
  type BinaryOperationNode,
  type Compilable,
  DummyDriver,
  type Expression,
  ExpressionWrapper,
  FunctionNode,
  Kysely,
  OperatorNode,
  PostgresAdapter,
  PostgresIntrospector,
  type QueryCompiler,
  type SqlBool,
  sql,
  ValueNode,
} from 'kysely';
import type { Statement } from './engine.ts';
import type { Owner, Tables } from './schema.ts';

export type Builder = Pick<Kysely<Tables>, 'selectFrom' | 'updateTable' | 'deleteFrom'>;

type Element<T> = T extends readonly (infer E)[] ? E : T;

/** A query's parameters as it sees them: placeholders, present for those that are defined. A list goes after `in`. */
export type Slots<P> = { [K in keyof P]: Expression<Element<Exclude<P[K], undefined>>> | Extract<P[K], undefined> };

/**
 * Queries that take parameters are compiled once for each set of defined parameters, so they belong at the top of
 * a module. A query called without parameters is compiled on every call, and may use any value in its scope.
 */
export type Query<P, R> = (db: Builder, $: Slots<P>) => Compilable<R>;

class Slot {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

const parameter = <T>(value: unknown): Expression<T> => new ExpressionWrapper(ValueNode.create(value));

const viewerSlot = new Slot('viewer');

/** The owner that a query runs as. `where('owner', '=', VIEWER)` leaves the shared rows out. */
export const VIEWER = parameter<Owner>(viewerSlot);

export interface BoundStatement {
  statement: Statement;
  values: unknown[];
}

/** A list of any length as one parameter, to go after `in`. */
export const list = <T>(values: readonly T[]) => parameter<T>(values);

/** The conditions whose parameters were given, from a list of `$.name && condition`. */
export const given = <T>(conditions: (T | undefined)[]) => conditions.filter((condition) => condition !== undefined);

/** The same condition, in a form from which no planner starts. */
export const unindexed = (condition: Expression<SqlBool>) =>
  sql<boolean>`case when ${condition} then true else false end`;

/** A pattern for `like ... escape '!'` that finds the text anywhere, and in which it stands for itself. */
export const containing = (text: string) => `%${text.replace(/[!%_]/g, '!$&')}%`;

export const UNLESS_MERGED = 'unless_merged';

/** The order and limit of one part of an ordered union. An engine that merges the parts as it reads them leaves this out. */
export const unlessMerged = (clauses: Expression<unknown>): Expression<unknown> =>
  new ExpressionWrapper(FunctionNode.create(UNLESS_MERGED, [clauses.toOperationNode()]));

type Compiled = Statement & { parameters: readonly unknown[] };

/** A query's statements, filed under the names of their parameters one by one, so that no key has to be built. */
interface Shapes {
  statement: Compiled | undefined;
  longer: Map<string, Shapes>;
}

const noShapes = (): Shapes => ({ statement: undefined, longer: new Map() });

let statementCount = 0;

export function createBinder(db: Builder) {
  const compiled = new WeakMap<object, Shapes>();

  function compile<P>(query: Query<P, unknown>, given: Record<string, unknown>, name?: string): Compiled {
    const names = Object.keys(given).filter((name) => given[name] !== undefined);
    const slots = Object.fromEntries(names.map((name) => [name, parameter(new Slot(name))]));
    const { sql, parameters } = query(db, slots as unknown as Slots<P>).compile();
    // Kysely freezes its list, and V8 is slow to go through a frozen one.
    return { sql, parameters: [...parameters], name };
  }

  function compileOnce<P>(query: Query<P, unknown>, given: Record<string, unknown>): Compiled {
    let shapes = compiled.getOrInsertComputed(query, noShapes);
    for (const name in given) if (given[name] !== undefined) shapes = shapes.longer.getOrInsertComputed(name, noShapes);
    shapes.statement ??= compile(query, given, `q${statementCount++}`);
    return shapes.statement;
  }

  return function bind<P extends object>(query: Query<P, unknown>, viewer: Owner, params?: P): BoundStatement {
    const given = (params ?? {}) as Record<string, unknown>;
    const statement = params ? compileOnce(query, given) : compile(query, given);
    const values = statement.parameters.map((value: unknown) => {
      if (value === viewerSlot) return viewer;
      return value instanceof Slot ? given[value.name] : value;
    });
    return { statement, values };
  };
}

/** Whether this is `column in $.list`, which each engine spells in its own way with a single parameter. */
export const isListTest = ({ operator, rightOperand }: BinaryOperationNode) =>
  OperatorNode.is(operator) && operator.operator === 'in' && ValueNode.is(rightOperand);

export const createBuilder = (compiler: () => QueryCompiler) =>
  new Kysely<Tables>({
    dialect: {
      createQueryCompiler: compiler,
      createDriver: () => new DummyDriver(),
      createAdapter: () => new PostgresAdapter(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
