import { BridgeError, type ErrorCode, type ErrorDetails, messageOf } from '../../core/errors.ts'
import type { ErrorWords } from '../catalogue.ts'
import { backupErrors } from './backup.ts'
import { casesErrors } from './cases.ts'
import { channelsErrors } from './channels.ts'
import { contactsErrors } from './contacts.ts'
import { fenceErrors } from './fence.ts'
import { filesErrors } from './files.ts'
import { bugWords, homeErrors } from './home.ts'
import { installErrors } from './install.ts'
import { pairingErrors } from './pairing.ts'
import { relaysErrors } from './relays.ts'
import { responderErrors } from './responder.ts'
import { secretsErrors } from './secrets.ts'
import { serviceErrors } from './service.ts'
import { teamsErrors } from './teams.ts'
import { ticketsErrors } from './tickets.ts'

export interface Explanation {
  readonly code: ErrorCode | 'bug'
  readonly message: string
  readonly hint: string
  /** With `holds_secret`: every secret that was found. */
  readonly hits?: ErrorDetails['holds_secret']['hits']
}

function errorWords(): ErrorWords<ErrorCode> {
  return {
    ...homeErrors(),
    ...relaysErrors(),
    ...contactsErrors(),
    ...ticketsErrors(),
    ...teamsErrors(),
    ...fenceErrors(),
    ...secretsErrors(),
    ...responderErrors(),
    ...backupErrors(),
    ...pairingErrors(),
    ...channelsErrors(),
    ...filesErrors(),
    ...casesErrors(),
    ...installErrors(),
    ...serviceErrors(),
  }
}

/** A full disk or a missing permission is the machine's trouble, not a bug. */
function asExpected(error: unknown): BridgeError | undefined {
  if (error instanceof BridgeError) return error
  const { code, path, syscall } = (error ?? {}) as NodeJS.ErrnoException
  const fromSystem = syscall || /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/.test(code ?? '')
  // The program's own files were replaced while it ran.
  if (code === 'ERR_MODULE_NOT_FOUND') return new BridgeError('store_moved_on', {})
  if (syscall === 'uv_cwd') return new BridgeError('system', { cause: syscall })
  return code && fromSystem ? new BridgeError('system', { cause: code, path }) : undefined
}

/** Puts any thrown value into words. They may quote another person's text, so make them inert before showing them. */
export function explain(error: unknown): Explanation {
  const expected = asExpected(error)
  const [message, hint] = expected
    ? errorWords()[expected.code](expected.details as never)
    : bugWords()(messageOf(error))
  const hits = expected && 'hits' in expected.details ? { hits: expected.details.hits } : {}
  return { code: expected?.code ?? 'bug', message, hint, ...hits }
}
