// A provider's settings and the environment, reduced to how that provider reaches AWS. Loads nothing from the SDK.
import type { AwsPlace } from "../model/locator";
import { typeChain } from "../model/resource";
import { holdsSecret } from "../model/secret-paths";
import { type Env, mappedEnv, textOf } from "../model/values";
import { Fault } from "./faults";
import { identityOf } from "./identity";
import { networkOf } from "./network";
import { settingsOf } from "./settings";

export type Access = ReturnType<typeof accessOf>;

const NAMING_SETTINGS = ["profile", "assumeRole", "assumeRoles", "assumeRoleWithWebIdentity"];

export function accessOf(place: Omit<AwsPlace, "locator">, shell: Env, project?: string) {
  const { provider, envMappings, secretSettings = [] } = place;
  if (!provider) throw new Fault("the engine did not show its provider", "run again with the provider included");
  const env = mappedEnv(shell, envMappings);
  const read = settingsOf(provider.props, env, project);
  return {
    identity: {
      ...identityOf(read, typeChain(provider.urn)[0] === "pulumi:providers:aws-native"),
      hasSecretName: NAMING_SETTINGS.some((key) => holdsSecret(secretSettings, key)),
    },
    network: networkOf(read),
    region: read.text("region") ?? textOf(env.AWS_REGION) ?? textOf(env.AWS_DEFAULT_REGION),
    stsRegion: read.text("stsRegion"),
    mayAskAccount: !read.flag("skipRequestingAccountId"),
  };
}
