// Hides other processes from the transform of an inline program, which runs in this one. Windows shows none either.
import { psAndLsof } from "../../core/stack/ps-and-lsof";
import { slashProc } from "../../core/stack/slash-proc";

/** For the enclosing `describe`. The transform then exports with this process's own environment, so that becomes the bed's. */
export function hideCommandLine(bed) {
  const tables = [slashProc, psAndLsof];
  const originals = tables.map((table) => table.listenersOn);
  const { env } = process;
  before(() => {
    for (const table of tables) table.listenersOn = () => [];
    process.env = { ...bed.env };
  });
  after(() => {
    tables.forEach((table, index) => (table.listenersOn = originals[index]));
    process.env = env;
  });
}
