/** The server refused a call. The message is its `detail`. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;
  /** By this the operator finds the call in the log. */
  readonly requestId: string | null;
  /** Of a POST. A proxy's 502 or 504 may hide a write that was saved: repeating it with this key is safe. */
  idempotencyKey: string | undefined;

  constructor(detail: string, { status, headers }: Response) {
    super(detail);
    this.status = status;
    this.requestId = headers.get('x-request-id');
  }
}

/** The month's credits do not cover the call, so it is never retried. */
export class CreditsExhaustedError extends ApiError {
  override name = 'CreditsExhaustedError';
  readonly resetsAt: Date;

  constructor(detail: string, response: Response) {
    super(detail, response);
    this.resetsAt = new Date(Date.now() + (retryAfterOf(response) ?? 0));
  }
}

/** No whole answer came. A write may have been saved: repeating it with the same `idempotencyKey` is safe. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';
  readonly idempotencyKey: string | undefined;

  constructor(url: URL, cause: unknown, idempotencyKey: string | undefined) {
    const reason = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    super(`No answer came from ${url.origin}: ${reason instanceof Error ? reason.message : reason}`, { cause });
    this.idempotencyKey = idempotencyKey;
  }
}

/** The report was stored, and `retryReport` queues it again. */
export class EnrichmentFailedError extends Error {
  override name = 'EnrichmentFailedError';
  readonly reportId: string;

  constructor(reportId: string, reason: string | null) {
    super(reason ?? 'Enrichment failed.');
    this.reportId = reportId;
  }
}

/** The report was stored, so ingesting it again would make a second. `getReport` shows how far it is. */
export class WaitEndedError extends Error {
  override name = 'WaitEndedError';
  readonly reportId: string;

  constructor(reportId: string, cause: unknown) {
    super(
      `Report ${reportId} is stored, but the wait for its enrichment ended: ${cause instanceof Error ? cause.message : cause}`,
      { cause },
    );
    this.reportId = reportId;
  }
}

/** In milliseconds. Watchfloor sends seconds, and a proxy may send a date. */
export function retryAfterOf({ headers }: Response): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

export async function refusalOf(response: Response): Promise<ApiError> {
  const { status, statusText, headers } = response;
  // A proxy's own errors are not JSON.
  const body = (await response.json().catch(() => undefined)) as { detail?: unknown } | undefined;
  const location = headers.get('location');
  const told = `The server answered ${status} ${statusText}`.trim() + (location ? `, pointing to ${location}.` : '.');
  const detail = typeof body?.detail === 'string' ? body.detail : told;
  const isExhausted = status === 429 && headers.get('x-credits-remaining') === '0';
  return new (isExhausted ? CreditsExhaustedError : ApiError)(detail, response);
}
