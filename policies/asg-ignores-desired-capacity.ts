import { holdsSecret } from "../core/model/secret-paths";
import { quote, shown } from "../core/model/text";
import { at, listOf, textOf } from "../core/model/values";
import type { PolicyDefinition } from "./adapter";
import { ignorePolicy } from "./ignore-policy";

// Not `kubernetes.io/cluster/…`: every self-managed group has that, autoscaled or not.
const AUTOSCALER_TAG = /^(k8s\.io\/cluster-autoscaler\/|AmazonECSManaged$)/;

export const asgIgnoresDesiredCapacity: PolicyDefinition = {
  displayName: "Autoscaled groups ignore their desired capacity",
  description: "An autoscaled Auto Scaling group should leave its desired capacity to the autoscaler.",
  enforcementLevel: "advisory",
  severity: "medium",
  remediationSteps: 'Add "desiredCapacity" to ignoreChanges, or leave desiredCapacity out.',
  ...ignorePolicy("asg-ignores-desired-capacity", true, ({ resource, sizes }) => {
    const mark = listOf(resource.props.tags)
      .map((tag) => textOf(at(tag, "key")) ?? "")
      .find((key) => AUTOSCALER_TAG.test(key));
    if (sizes.desired === undefined || mark === undefined) return undefined;
    return (size, secretPaths) => {
      const tag = shown(quote(mark), holdsSecret(secretPaths, "tags"));
      return `sets desiredCapacity and does not ignore it.\nIts tag ${tag} shows an autoscaler, and an update can set the group back to ${size}.`;
    };
  }),
};
