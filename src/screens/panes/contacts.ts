import { type Contact, requestProgress, shortKey } from '../../core/api/contacts.ts'
import { DEFAULT_SCOPE } from '../../core/api/dashboard.ts'
import { permissionsLine } from '../../i18n/contacts.ts'
import { deliveryWords } from '../../i18n/delivery.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { scopeNamed } from '../dashboard/snapshot.ts'
import { type Body, indented, quoted } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { scopeLines } from './lines.ts'
import { type Item, type KeyAction, matching, type Pane, type PaneQuery } from './pane.ts'
import { troubleLines } from './relay.ts'
import { teamItem } from './teams.ts'

async function requestLines({ home }: PaneQuery, { pubkey }: Contact): Promise<Body> {
  const words = paneWords().contacts
  const progress = await requestProgress(home, pubkey)
  if (!progress || progress.sends > 0) return [words.onRelay]
  if (progress.trouble) return troubleLines(deliveryWords().theirRelay, progress.trouble)
  return [deliveryWords().mining, Boolean(progress.tries) && dim(deliveryWords().mined(progress.tries ?? 0))]
}

async function detail(query: PaneQuery, contact: Contact): Promise<Body> {
  const words = paneWords().contacts
  const { name, pubkey, asksMe, iAsk, peer, review, relays } = contact
  const scope = scopeNamed(query.snapshot, contact.scope)
  const teamScopes = (contact.barred ? [] : contact.teams)
    .flatMap((team) => (team.scope !== null && scopeNamed(query.snapshot, team.scope)) || [])
    .filter((each) => each !== scope)
  return [
    bold(`${name}  ${shortKey(pubkey)}`),
    Boolean(contact.about) && quoted(contact.about),
    contact.teams.length > 0 && words.inTeams(contact.teams.map((team) => team.name)),
    '',
    words.asksMe[asksMe],
    ...(asksMe !== 'approved' ? [] : scope ? scopeLines(scope) : [warn(words.noScope(contact.scope ?? DEFAULT_SCOPE))]),
    // A question to a team is answered from that team's scope, whatever else they have.
    ...teamScopes.flatMap((each) => [words.throughTeam, ...scopeLines(each)]),
    asksMe === 'approved' && review && words.review,
    '',
    words.iAsk[iAsk],
    iAsk === 'pending' && warn(words.tellMyId(shortKey(query.snapshot.pubkey))),
    ...(iAsk === 'pending' ? await requestLines(query, contact) : []),
    ...(peer ? ['', words.peer] : []),
    '',
    dim(words.key),
    indented(pubkey, 'dim'),
    dim(words.relays),
    ...relays.map((url) => indented(url, 'dim')),
  ]
}

function actions({ snapshot }: PaneQuery, contact: Contact): (KeyAction | false)[] {
  const words = keyWords().labels
  const asksMe = contact.asksMe === 'approved'
  const scope = asksMe && scopeNamed(snapshot, contact.scope)
  return [
    contact.iAsk === 'approved' && {
      key: 'n',
      label: words.ask,
      asks: true,
      run: (context, flows) => flows.askContact(context, contact),
    },
    asksMe && { key: 'x', label: words.revoke, run: (context, flows) => flows.revokeContact(context, contact) },
    scope
      ? { key: 'b', label: words.browse, run: (context, flows) => flows.browse(context, scope.name, contact.name) }
      : false,
    contact.peer && {
      key: 'w',
      label: words.write,
      run: (context, flows) => flows.writeTo(context, `@${contact.name}`),
    },
    { key: 'e', label: words.edit, run: (context, flows) => flows.editContact(context, contact) },
  ]
}

export const contactsPane: Pane = {
  title: () => paneWords().contacts.title,
  empty: () => paneWords().contacts.empty,
  items: (query) =>
    matching(
      [
        ...query.snapshot.teams.map((team) => teamItem(query.snapshot, team)),
        ...query.snapshot.contacts.map(
          (contact): Item => ({
            key: contact.pubkey,
            row: [{ text: contact.name, max: 14 }, (contact.iAsk === 'pending' ? warn : dim)(permissionsLine(contact))],
            more: contact.about ? [dim(`  ${contact.about}`)] : undefined,
            detail: () => detail(query, contact),
            copies: () => [
              { label: dialogWords().copy.id, text: shortKey(contact.pubkey) },
              { label: dialogWords().copy.key, text: contact.pubkey },
              { label: dialogWords().copy.myId, text: shortKey(query.snapshot.pubkey) },
            ],
            actions: () => actions(query, contact),
          }),
        ),
      ],
      query.filter,
    ),
}
