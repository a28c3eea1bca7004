import { editCases } from "../support/transform/edit-cases";
import { hardCases } from "../support/transform/hard-cases";
import { node } from "../support/transform/node-language";
import { sizeCases } from "../support/transform/size-cases";

editCases(node, "previewAndUp");
editCases(node, "up");
sizeCases(node);
hardCases(node);
