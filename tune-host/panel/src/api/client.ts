export const token = location.hash.slice(1);

const TIMEOUT_MS = 30_000;

export function request(path: string, options: RequestInit): Promise<Response> {
  return fetch(`/api/${path}`, {
    ...options,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    // Another app's cookies reach this port too, and count towards the limit on headers.
    credentials: "omit",
    cache: "no-store",
  });
}

/** The program has judged the request itself, so sending it again would not help. */
export class Refusal extends Error {}

/** A GET, or a POST if there is a body. Rejects with a sentence for the user. */
export async function call<Answer>(
  path: string,
  body?: object,
  signal: AbortSignal | null = AbortSignal.timeout(TIMEOUT_MS),
): Promise<Answer> {
  const response = await request(path, {
    signal,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error("The program did not answer.");
  });
  if (response.ok) return response.json();
  const answer: { error?: string } = await response.json().catch(() => ({}));
  const reason = answer.error ?? `The program answered with status ${response.status}.`;
  throw response.status === 400 ? new Refusal(reason) : new Error(reason);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
