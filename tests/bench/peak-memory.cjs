// Preloaded into the pack. The engine kills it without notice, so it saves its peak as it goes.
const { appendFileSync } = require("node:fs");

if (process.argv[1]?.includes("run-policy-pack")) {
  let saved = 0;
  setInterval(() => {
    const peak = process.resourceUsage().maxRSS;
    if (peak > saved) appendFileSync(process.env.PEAK_MEMORY_FILE, `\n${(saved = peak)}`);
  }, 5).unref();
}
