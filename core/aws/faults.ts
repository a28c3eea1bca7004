// Why AWS could not be read. No text from AWS, the SDK or a file is passed on: any of it can quote a credential.
import type { Problem } from "../model/doubt";
import type { Live } from "../model/live";
import type { TimeLimit } from "../model/time-limit";
import { at, textOf } from "../model/values";

export class Fault extends Error {
  constructor(
    cause: string,
    readonly remedy: string,
    /** The endpoint is at fault, so the next call to it would fare no better. */
    readonly outage = false,
  ) {
    super(cause);
  }
}

/** The credentials are missing, expired or rejected. */
export class CredentialsFault extends Fault {}

export function unreadable(error: unknown): Live & Problem {
  const fault = toFault(error, "reading AWS");
  const live = { status: "unreadable", cause: fault.message, remedy: fault.remedy } as const;
  return fault instanceof CredentialsFault ? { ...live, isAboutCredentials: true } : live;
}

const CHECK_NETWORK = "check the network path to AWS (endpoints, proxy, CA bundle), then run again";

export const notTheApi = (action: string) =>
  new Fault(`the answer to ${action} was not the API's reply, and may be a proxy's sign-in page`, CHECK_NETWORK, true);

export const timedOut = (action: string, { seconds, option }: TimeLimit) =>
  new Fault(
    `${action} timed out after ${seconds} s`,
    option ? `${CHECK_NETWORK}, or raise ${option}` : CHECK_NETWORK,
    true,
  );

export const noCredentials = (detail: string) =>
  new CredentialsFault(
    `no AWS credentials were found ${detail}`,
    "give this run the credentials that the provider uses",
  );

export function toFault(error: unknown, action: string): Fault {
  if (error instanceof Fault) return error;
  const status = Number(at(error, "$metadata.httpStatusCode") ?? at(error, "$response.statusCode"));
  const code = [at(error, "code"), at(error, "name")].map(textOf).find((name) => /^[A-Za-z_]{1,60}$/.test(name ?? ""));
  const is = (pattern: RegExp) => pattern.test(code ?? "");

  if (is(/^Expired|RequestExpired/)) {
    return new CredentialsFault(`the AWS token has expired (${code})`, "renew the credentials");
  }
  if (is(/AccessDenied|Unauthorized/)) {
    return new Fault(`access was denied to ${action}`, `allow ${action} for the identity that runs Pulumi`);
  }
  if (is(/InvalidClientTokenId|Signature|UnrecognizedClient|InvalidIdentityToken/)) {
    return new CredentialsFault(`AWS rejected the credentials (${code})`, "correct or renew the credentials");
  }
  if (is(/Throttl|TooManyRequests|LimitExceeded/) || status === 429) {
    return new Fault(`AWS throttled ${action} through every retry`, "wait a little, then run again", true);
  }
  if (status >= 500) {
    return new Fault(`${action} failed with HTTP ${status} through every retry`, "run again once AWS is back", true);
  }
  if (status < 300 || is(/CredentialsProviderError/)) return notTheApi(action);
  if (status)
    return new Fault(`${action} failed with HTTP ${status} (${code})`, `check that ${action} works from here`);
  return new Fault(`${action} got no answer (${code})`, CHECK_NETWORK, true);
}
