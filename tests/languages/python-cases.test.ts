// The transform's table of sizes, through Pulumi's own Python host and the real pulumi and pulumi_aws packages. The
// wrapper decides nothing, so the other tables run in Node alone.
import { python } from "../support/languages";
import { sizeCases } from "../support/transform/size-cases";

sizeCases(python);
