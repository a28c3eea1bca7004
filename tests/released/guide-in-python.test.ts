import { followGuide } from "../support/guide";

followGuide("Python");
