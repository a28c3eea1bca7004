#!/usr/bin/env node
// The stand-in provider lives in the test process. This asks it for a fresh instance, and gives the engine the port.
import { connect } from "node:net";

connect(Number(process.env.STAND_IN_PROVIDER_PORT), "127.0.0.1").pipe(process.stdout);
