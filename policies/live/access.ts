// A provider's settings and the environment, reduced to how that provider reaches AWS. Covers aws v5 to v7 and
// aws-native. Loads nothing from the SDK.
import { type Props, textOf } from "../resource";
import { type Identity, identityOf } from "./identity";
import { type Network, networkOf } from "./network";
import { type Env, reader } from "./settings";

export interface Access {
  identity: Identity;
  network: Network;
  region?: string;
  stsRegion?: string;
  mayAskAccount: boolean;
}

export function accessOf(props: Props, env: Env): Access {
  const read = reader(props);
  return {
    identity: identityOf(props, env),
    network: networkOf(props, env),
    region: read.text("region") ?? textOf(env.AWS_REGION) ?? textOf(env.AWS_DEFAULT_REGION),
    stsRegion: read.text("stsRegion"),
    mayAskAccount: !read.flag("skipRequestingAccountId"),
  };
}
