// --shell-credentials: the credentials that a provider has in the state have often expired since its last update.
import type { Problem } from "../core/model/doubt";
import type { AwsPlace } from "../core/model/locator";

/** A role that the provider assumes is not among these: it is assumed with the shell's credentials. */
const CREDENTIALS = [
  "accessKey",
  "secretKey",
  "token",
  "profile",
  "assumeRoleWithWebIdentity",
  "sharedConfigFiles",
  "sharedCredentialsFile",
  "sharedCredentialsFiles",
];

const NO_ACCOUNT = {
  cause: "the state has no ARN that names its account, so the shell's credentials could show another group of its name",
  remedy: "audit its stack without --shell-credentials, or deploy it with a newer provider, which stores the ARN",
};

export const hasStoredCredentials = ({ provider }: AwsPlace): boolean =>
  CREDENTIALS.some((key) => Boolean(provider?.props[key]));

/** The reader holds whatever it finds to the account of the place, so only a place that has one may be read this way. */
export function withShellCredentials(place: AwsPlace): AwsPlace | Problem {
  if (!place.provider || !hasStoredCredentials(place)) return place;
  if (!place.account) return NO_ACCOUNT;
  const settings = Object.entries(place.provider.props).filter(([key]) => !CREDENTIALS.includes(key));
  return { ...place, provider: { ...place.provider, props: Object.fromEntries(settings) } };
}

/** Adds the flag to the remedy of a problem with credentials that are stored. */
export function offerShellCredentials<P extends Problem>(problem: P): P {
  return { ...problem, remedy: `pass --shell-credentials to read with this shell's credentials, or ${problem.remedy}` };
}
