// Preloaded into the pack or the audit. The engine kills it without notice, so it saves its peak, and the bytes of its report, as it goes.
const fs = require("node:fs");
const { appendFileSync, writeFileSync } = fs;

if (/run-policy-pack|audit/.test(process.argv[1])) {
  let [saved, written] = [0, 0];
  fs.writeFileSync = (path, text, ...rest) => {
    if (String(path).endsWith(".tmp"))
      writeFileSync(`${process.env.PEAK_MEMORY_FILE}.written`, String((written += text.length)));
    return writeFileSync(path, text, ...rest);
  };
  setInterval(() => {
    const peak = process.resourceUsage().maxRSS;
    if (peak > saved) appendFileSync(process.env.PEAK_MEMORY_FILE, `\n${(saved = peak)}`);
  }, 5).unref();
}
