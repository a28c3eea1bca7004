// The one rule for whether a scalable target is for a service.
import assert from "node:assert/strict";
import { isSameService, routeOf, serviceIn } from "../../core/match/targets";
import { UNKNOWN } from "../../core/model/values";

const arn = (service, region, account) => `arn:aws:${service}:${region}:${account}:service/main/api`;
const service = serviceIn({ type: "aws:ecs/service:Service", props: { id: arn("ecs", "us-east-1", "111") } });
const target = (props) =>
  serviceIn({ type: "aws:appautoscaling/target:Target", props: { resourceId: "service/main/api", ...props } });

const CASES = {
  "that an old provider has stored with no ARN": [{}, true],
  "whose resourceId is a secret, by its id": [{ resourceId: UNKNOWN, id: "service/main/api" }, true],
  "in the same region and account": [{ arn: arn("application-autoscaling", "us-east-1", "111") }, true],
  "in another account": [{ arn: arn("application-autoscaling", "us-east-1", "222") }, false],
  "in another region": [{ region: "eu-west-1" }, false],
  "in another cluster": [{ resourceId: "service/other/api" }, false],
  "of a table": [{ resourceId: "table/api" }, false],
  "whose resourceId is not known yet": [{ resourceId: UNKNOWN }, false],
};

describe("a scalable target", () => {
  for (const [title, [props, expected]] of Object.entries(CASES)) {
    it(`${title} is ${expected ? "" : "not "}the service's`, () => {
      assert.deepEqual(
        [isSameService(service, target(props)), isSameService(target(props), service)],
        [expected, expected],
      );
    });
  }

  it("of the program is the service's only under the same provider and the same region input", () => {
    const isBeside = (provider, props) =>
      isSameService({ ...service, route: routeOf("own", {}) }, { ...target({}), route: routeOf(provider, props) });
    assert.deepEqual(
      [isBeside("own", {}), isBeside("other", {}), isBeside("own", { region: UNKNOWN })],
      [true, false, false],
    );
  });
});
