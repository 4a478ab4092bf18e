// Nobody watches `notify-command`, so its failure would otherwise go unseen.
import { config } from '../config.ts'
import { BridgeError } from '../errors.ts'
import { notifyFailure } from '../events/notifier.ts'
import type { Home } from '../home.ts'
import type { Finding } from './finding.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    notify_failed: { cause: string }
  }
}

export async function checkNotifying({ store }: Home): Promise<Finding[]> {
  const [command, cause] = await Promise.all([config['notify-command'].read(store), notifyFailure.read(store)])
  if (command && cause?.startsWith(`${command[0]}: `)) throw new BridgeError('notify_failed', { cause })
  return []
}
