import { statSync } from 'node:fs'
import {
  acceptInvitation,
  type ChannelSummary,
  closeChannel,
  declineInvitation,
  type Invitation,
  invite,
  kick,
  leaveChannel,
  OWNER,
} from '../../core/api/channels.ts'
import { type Contact, listContacts } from '../../core/api/contacts.ts'
import { leaveNote, postMessage } from '../../core/api/messages.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { editorOf } from '../editor/external.ts'
import { invitationLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { attaching } from './attaching.ts'
import { askProject, startAttending } from './attending.ts'
import { mindingSecrets } from './secrets.ts'

/** Under the conversation, which stays in view. */
const composer = (context: Context, title: string, draft: string) =>
  ({
    title,
    label: `${title} ›`,
    draft,
    size: 'inline',
    done: channelWords().send,
    external: editorOf(context),
  }) as const

/** `local` says that a local channel is meant, even if a peer has the same name. */
export async function writeTo(context: Context, channel: string, local = false): Promise<undefined> {
  const { home, dialogs, offline } = context
  const keys = attaching(context, (paths) => paths.map((path) => statSync(path)))
  const page = { ...composer(context, channelWords().writeTo(channel), `message ${channel}`), keys }
  await dialogs.write(page, (body, { attached: paths }) =>
    mindingSecrets(context, (decision) =>
      postMessage(home, channel, { reader: OWNER, body, paths, local, ...decision }, { offline }),
    ),
  )
}

export async function writeNote(context: Context, { id }: ChannelSummary): Promise<string> {
  const words = channelWords()
  await context.dialogs.write(composer(context, words.noteTo, `note ${id}`), (body) =>
    leaveNote(context.home, id, body),
  )
  return words.noted
}

export async function joinChannel(context: Context, invitation: Invitation): Promise<string> {
  const words = channelWords().invitation.accept
  const key = await context.dialogs.keys({ title: words.title(invitation.name), body: invitationLines(invitation) }, [
    { key: 'y', label: words.yes },
    { key: 'W', label: channelWords().attending.andAccept },
  ])
  const project = key === 'W' && (await askProject(context))
  const { name } = await acceptInvitation(context.home, invitation.id)
  return project ? startAttending(context, name, project) : words.done(name)
}

export async function declineChannel({ home, dialogs }: Context, { id, name, from }: Invitation): Promise<string> {
  const { decline: words, declining } = channelWords().invitation
  await dialogs.confirm({ title: words.title(name), body: [declining(from)] }, words.yes)
  return words.done((await declineInvitation(home, id)).name)
}

export async function editChannel({ home, dialogs }: Context, { name, creator, members }: ChannelSummary) {
  const words = channelWords().changes
  const mine = (creator ?? home.keys.pubkey) === home.keys.pubkey
  const contacts = await listContacts(home)
  const isMember = ({ pubkey }: Contact): boolean => members.some((member) => member.pubkey === pubkey)
  const outsiders = contacts.filter((contact) => contact.peer && !isMember(contact))
  const option = ([label, consequence]: readonly [string, string], act: () => Promise<unknown>) => ({
    label,
    value: { label, consequence, act },
  })
  const options = mine
    ? [
        ...outsiders.map((peer) => option(words.invite(peer.name), () => invite(home, name, peer.pubkey))),
        ...contacts
          .filter(isMember)
          .map((member) => option(words.kick(member.name), () => kick(home, name, member.pubkey))),
        option(words.close, () => closeChannel(home, name)),
      ]
    : [option(words.leave, () => leaveChannel(home, name))]
  const body = members.map((member) => [member.name, ...member.roles].join(' · '))
  const { label, consequence, act } = await dialogs.choose({ title: name, body }, options)
  await dialogs.confirm({ title: `${name}: ${label}`, body: [consequence] }, words.yes)
  await act()
  return words.done
}
