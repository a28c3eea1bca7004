import { editCases } from "../support/transform/edit-cases";
import { hardCases } from "../support/transform/hard-cases";
import { node } from "../support/transform/node-language";

editCases(node, "previewAndUp");
editCases(node, "up");
hardCases(node);
