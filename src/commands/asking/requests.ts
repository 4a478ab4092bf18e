import {
  type ApprovedRequest,
  approveAll,
  type DecisionOptions,
  listRequests,
  rejectAll,
  requestKey,
  viewContact,
} from '../../core/api/contacts.ts'
import { responderHealth } from '../../core/api/responder.ts'
import { DEFAULT_SCOPE } from '../../core/api/scopes.ts'
import { contactWords, requestRemarks } from '../../i18n/contacts.ts'
import type { Cli } from '../cli.ts'
import { catchingUpOn, catchUp, deliver } from '../network.ts'
import { table } from '../table.ts'
import { deliverRequest } from './connect.ts'

/** `--no-team` gives false. */
type DecisionFlags = Omit<DecisionOptions, 'team'> & { readonly team?: string | false }

const optionsOf = (flags: DecisionFlags): DecisionOptions => ({
  ...flags,
  team: flags.team === false ? null : flags.team,
})

/** One id prints an object, and several print a list. */
function printEach(cli: Cli, ids: string[], values: object[], lines: string[]): void {
  cli.print(ids.length === 1 ? values[0] : values, lines.join('\n'))
}

export async function requests(cli: Cli): Promise<void> {
  // A home that only asks is refused before it dials.
  await listRequests(await cli.home())
  const pending = await listRequests(await catchUp(cli))
  // The note comes last, so that it cannot pass for a remark of ours.
  const rows = pending.map((request) => [
    request.id,
    request.name,
    requestRemarks(request),
    request.note && `"${request.note}"`,
  ])
  const hasRemarks = rows.some(([, , remarks]) => remarks)
  cli.print(pending, table(hasRemarks ? rows : rows.map((row) => row.toSpliced(2, 1))))
  cli.say(pending.length > 0 ? contactWords().decide : contactWords().noRequests)
}

function gainsOf({ request, contact, folders }: ApprovedRequest, askBack?: boolean): string[] {
  const words = contactWords()
  const { name, scope, review, myRequestId } = contact
  if (request.team !== null) return [words.admitted(name, request.team, folders)]
  const waits = scope === null || scope === DEFAULT_SCOPE ? words.approvedUnshared(name) : words.scopeGone(name, scope)
  const lines = [folders.length > 0 ? words.approved(name, folders) : waits]
  if (review) lines.push(words.reviewed)
  if (askBack) lines.push(myRequestId === null ? words.askedBack(name) : words.queued(name))
  return lines
}

export async function approve(cli: Cli, flags: DecisionFlags, ids: string[]): Promise<void> {
  const approved = await catchingUpOn(cli, ['unknown_request'], (home) => approveAll(home, ids, optionsOf(flags)))
  const sent = await deliver(cli, ...approved.flatMap(({ keys }) => keys))
  const views = approved.map(({ contact }) => ({ ...viewContact(contact), sent }))
  printEach(
    cli,
    ids,
    views,
    approved.flatMap((each) => gainsOf(each, flags.askBack)),
  )
  for (const { contact } of flags.askBack ? approved : []) {
    if (contact.myRequestId !== null) await deliverRequest(cli, requestKey(contact.pubkey))
  }
  const sharesSomething = approved.some(({ folders }) => folders.length > 0)
  if (sharesSomething && !(await responderHealth(await cli.home()))) cli.say(contactWords().startResponder)
}

export async function reject(cli: Cli, flags: DecisionFlags, ids: string[]): Promise<void> {
  const rejected = await catchingUpOn(cli, ['unknown_request'], (home) => rejectAll(home, ids, optionsOf(flags)))
  const sent = await deliver(cli, ...rejected.flatMap(({ keys }) => keys))
  const lines = rejected.map(({ request }) => contactWords().rejected(request.id))
  printEach(
    cli,
    ids,
    rejected.map(({ request }) => ({ ...request, sent })),
    lines,
  )
}
