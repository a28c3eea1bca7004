import { followGuide } from "../support/guide";

followGuide("TypeScript");
