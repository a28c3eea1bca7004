// The transform's tables of cases, through Pulumi's own Python host and the real pulumi and pulumi_aws packages.
import { python } from "../support/languages";
import { editCases } from "../support/transform/edit-cases";
import { hardCases } from "../support/transform/hard-cases";
import { sizeCases } from "../support/transform/size-cases";

editCases(python, "previewAndUp");
sizeCases(python);
hardCases(python);
