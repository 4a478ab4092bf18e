/** Whether the owner chose to send secrets, and closed files, as they are. Masking wins where both were asked for. */
export function sendsAsItIs(choice: { readonly allowSecrets?: boolean; readonly maskSecrets?: boolean }): boolean {
  return Boolean(choice.allowSecrets) && !choice.maskSecrets
}
