import { fstatSync, writeFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { at } from "../../core/model/values";

/** Writes to standard output. Rejects with a message that is fit to print. */
export async function writeOut(text: string): Promise<void> {
  const { stdout } = process;
  try {
    // Node's stream for a file takes a short write, as on a disk that fills up, for a whole one.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, text);
    else await pipeline([text], stdout);
  } catch (error) {
    const code = String(at(error, "code"));
    // A reader such as `head` may close the pipe early.
    if (code !== "EPIPE") throw new Error(`the output could not be written (${code})`, { cause: error });
  }
}
