import { fstatSync, writeFileSync } from "node:fs";
import { at } from "../../core/model/values";

/** Writes to standard output. Rejects with a message that is fit to print. */
export async function writeOut(text: string): Promise<void> {
  const { stdout } = process;
  try {
    // Node's stream for a file takes a short write, as on a disk that fills up, for a whole one.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, text);
    else await written(stdout, text);
  } catch (error) {
    const code = String(at(error, "code"));
    // A reader such as `head` may close the pipe early.
    if (code !== "EPIPE") throw new Error(`the output could not be written (${code})`, { cause: error });
  }
}

/** The stream is not ended: on a socket, that would also close it for the shell's next command. */
function written(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.on("error", reject);
    stream.write(text, (error) => (error ? reject(error) : resolve()));
  });
}
