/**
 * For an error that is thrown into the user's program. Pulumi colours its stack, and Node.js 20.20 loops on the frames of
 * Pulumi's own SDK until a string overflows. That would hold the message back for most of a minute.
 */
export function withoutFrames(error: Error): Error {
  error.stack = String(error);
  return error;
}
