import { node } from "../support/transform/node-language";
import { sizeCases } from "../support/transform/size-cases";

sizeCases(node);
