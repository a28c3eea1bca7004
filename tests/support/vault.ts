// As much of HashiCorp Vault as Pulumi needs to keep a stack's key in it. Pulumi still encrypts the stack's secrets with
// that key. A passphrase would do too, but the CLI spends up to a second of each command on deriving a key from one.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "./aws";

export const VAULT_KEY = "hashivault://stack-key";

export class Vault {
  server = createServer(async (request, response) => {
    const { plaintext, ciphertext } = await json(request).catch(() => ({}));
    const data = request.url.includes("/encrypt/") ? { ciphertext: plaintext } : { plaintext: ciphertext };
    response.end(JSON.stringify({ data }));
  });

  /** Gives the environment by which the CLI finds it. */
  async start() {
    return { VAULT_SERVER_URL: `http://127.0.0.1:${await listen(this.server)}`, VAULT_SERVER_TOKEN: "dummy" };
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
