/** A report whose text is a plain list of indicators. */
export const listing = (...values: string[]) => ({ text: `Indicators of compromise\n\n${values.join('\n')}` });

/** A report of a ransomware attack on a company, with its indicators if there are any. */
export const breachOf = (victim: string, ...values: string[]) => ({
  title: `${victim} hit by ransomware attack`,
  text: `${victim} was hit by a ransomware attack that encrypted its servers.${values.length > 0 ? `\n\n${listing(...values).text}` : ''}`,
});

/** The values of one field, in the order of the rows. */
export const pluck = <R, K extends keyof R>(rows: R[], field: K) => rows.map((row) => row[field]);

/** The start of a sync that has never run. */
export const EVER = '2000-01-01';
