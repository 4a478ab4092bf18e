// A flow is an async function that asks one thing at a time. Esc ends it, by throwing Cancelled from where it waits.
import { oneLine } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { type EditorOptions, editor, type FieldOptions, field } from '../editor/controls.tsx'
import { TextDraft } from '../editor/draft.ts'
import type { Hint } from '../ui/hints.ts'
import { type Body, indented, type Paragraph, paragraphs } from '../ui/paragraphs.ts'
import { accent, bad, dim, warn } from '../ui/text.ts'
import { choices, type ListChoice } from './Choices.tsx'
import type { Control, ControlReply } from './control.ts'
import { letters } from './letters.ts'
import { type DialogPage, Prompt } from './prompt.ts'

export class Cancelled extends Error {}

interface FieldPage extends DialogPage, FieldOptions {
  readonly initial?: string
}

/** What the owner's own editor made of the text, or undefined if it failed. */
export type ExternalEditor = (text: string) => Promise<string | undefined>

export interface EditorPage extends DialogPage, Omit<EditorOptions, 'external' | 'keys'> {
  /** Names the draft. Under the same name it is found again, after the dialog has been left. */
  readonly draft: string
  readonly initial?: string
  readonly external?: ExternalEditor
  /** Keys that ask something more, such as a file to attach, and then come back to the text. */
  readonly keys?: readonly (Hint & { run(draft: TextDraft): Promise<unknown> })[]
}

type Accept<Result> = (text: string, draft: TextDraft) => Result | Promise<Result>

export class Dialogs {
  prompt?: Prompt
  /** A flow has the keyboard, even between two of its prompts. */
  active = false
  /** How many prompts have opened. */
  opened = 0
  /** By name, each with the title of its dialog. */
  readonly #drafts = new Map<string, { readonly title: string; readonly draft: TextDraft }>()
  #askingToQuit = false

  constructor(
    private readonly signal: AbortSignal,
    private readonly changed: () => void,
  ) {
    signal.addEventListener('abort', () => this.prompt?.cancel())
  }

  /** Gives undefined if the flow was cancelled, or failed and has said why. */
  async run<Result>(title: string, flow: () => Promise<Result>): Promise<Result | undefined> {
    this.active = true
    try {
      return await flow()
    } catch (error) {
      if (!(error instanceof Cancelled)) await orBack(this.show({ title, body: await problemOf(error) }))
      return undefined
    } finally {
      this.active = false
      this.close()
    }
  }

  close(): void {
    this.prompt = undefined
    this.changed()
  }

  /** Gives the key that was pressed, out of these. */
  keys(page: DialogPage, keys: readonly (Hint | false)[]): Promise<string> {
    const offered = keys.filter((hint) => hint !== false)
    const onlyRead = offered.some(({ key }) => key === 'enter')
    return this.#ask({ leave: onlyRead ? dialogWords().close : undefined, ...page }, (reply) => letters(offered, reply))
  }

  async confirm(page: DialogPage, label: string): Promise<void> {
    await this.keys(page, [{ key: 'y', label }])
  }

  async show(page: DialogPage, label = ''): Promise<void> {
    await this.keys(page, [{ key: 'enter', label }])
  }

  choose<Value>(page: DialogPage, options: readonly (ListChoice<Value> | false)[], initial?: Value): Promise<Value> {
    const offered = options.filter((option) => option !== false)
    const start = offered.findIndex(({ value }) => value === initial)
    return this.#ask(page, (reply) => choices(offered, Math.max(0, start), reply))
  }

  /** One line. It asks again, with the text kept and the reason shown, for as long as `accept` throws. */
  async type<Result>(page: FieldPage, accept: Accept<Result>): Promise<Result> {
    const draft = new TextDraft(page.initial)
    let problem: Body | undefined
    for (;;) {
      await this.#ask<string>({ ...page, problem }, (reply) => field(draft, page, reply))
      try {
        return await accept(draft.text, draft)
      } catch (error) {
        problem = await unlessCancelled(error)
      }
    }
  }

  /** Many lines, asked for in the same way. The draft is kept until `accept` has taken it. */
  async write<Result>(page: EditorPage, accept: Accept<Result>): Promise<Result> {
    const { initial, external, keys } = page
    const kept = this.hasDraft(page.draft) ? this.#drafts.get(page.draft)?.draft : undefined
    // A text of many lines is read before it is changed, so it opens at its start.
    const draft = kept ?? new TextDraft(initial, initial?.includes('\n') ? 0 : undefined)
    this.#drafts.set(page.draft, { title: page.title, draft })
    const options = { ...page, external: Boolean(external) }
    let problem: Body | undefined
    for (;;) {
      const attached = draft.attached.map((path) => accent(`+ ${oneLine(path)}`))
      const shown = { ...page, body: [...(page.body ?? []), ...attached], problem, leave: dialogWords().keepDraft }
      const key = await this.#ask<string>(shown, (reply) => editor(draft, options, reply))
      problem = undefined
      try {
        if (key === 'enter') {
          const result = await accept(draft.text, draft)
          this.#drafts.delete(page.draft)
          return result
        }
        if (key !== 'external') await keys?.find((each) => each.key === key)?.run(draft)
        else problem = await editOutside(draft, external)
      } catch (error) {
        problem = await unlessCancelled(error)
      }
    }
  }

  hasDraft(name: string): boolean {
    return Boolean(this.#drafts.get(name)?.draft.isChanged)
  }

  /** The titles of the dialogs in which something has been written, and not sent. */
  get unsent(): string[] {
    return [...this.#drafts.values()].filter(({ draft }) => draft.isChanged).map(({ title }) => title)
  }

  /** Calls `end`, but asks first if that would lose a draft. */
  async quit(end: () => void): Promise<void> {
    const { unsent } = this
    if (unsent.length === 0) return end()
    const words = dialogWords().quit
    const titles = unsent.map((title) => indented(oneLine(title), 'accent'))
    const page = { title: words.title, body: [words.wouldLose(unsent.length), ...titles, '', dim(words.how)] }
    this.#askingToQuit = true
    await this.run(words.title, async () => {
      await this.confirm(page, words.yes)
      this.#drafts.clear()
      end()
    })
    this.#askingToQuit = false
  }

  /** Ctrl+C. While there is a draft, it backs out as Esc does, then asks, and only then calls `end`. */
  interrupt(end: () => void): void {
    if (this.unsent.length === 0 || this.#askingToQuit) end()
    else if (!this.active) void this.quit(end)
    else if (this.prompt?.answered === false) this.prompt.cancel()
    // A flow that is busy may be stuck, and there must be a way out.
    else end()
  }

  /** Shows the page while `work` runs. Esc aborts it. */
  async wait<Result>(page: DialogPage, work: (signal: AbortSignal, say: (body: Body) => void) => Promise<Result>) {
    const stopping = new AbortController()
    const cancelled = this.keys(page, []) as Promise<never>
    const { prompt } = this
    const working = work(stopping.signal, (body) => {
      prompt?.say(body)
      this.changed()
    })
    try {
      return await Promise.race([working, cancelled])
    } finally {
      if (prompt) prompt.answered = true
      stopping.abort()
      await working.catch(() => {})
    }
  }

  #ask<Value>(page: DialogPage, controlFor: (reply: ControlReply<Value>) => Control): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.signal.aborted) return reject(new Cancelled())
      const control = controlFor((value) => {
        prompt.answered = true
        resolve(value)
      })
      const prompt = new Prompt(page, control, () => {
        prompt.answered = true
        reject(new Cancelled())
      })
      this.prompt = prompt
      this.opened++
      this.changed()
    })
  }
}

async function editOutside(draft: TextDraft, external?: ExternalEditor): Promise<Body | undefined> {
  const edited = await external?.(draft.text).catch(() => undefined)
  if (edited === undefined) return [warn(dialogWords().editorFailed)]
  draft.replaceAll(edited)
  return undefined
}

/** Backing out of a question that `accept` asked leads back to the text, and is no problem. */
async function unlessCancelled(error: unknown): Promise<Body | undefined> {
  return error instanceof Cancelled ? undefined : problemOf(error)
}

/** Esc goes back one step, and not out of the whole flow. */
export async function orBack<Result>(step: Promise<Result>): Promise<Result | undefined> {
  try {
    return await step
  } catch (error) {
    if (error instanceof Cancelled) return undefined
    throw error
  }
}

export async function problemOf(error: unknown): Promise<Paragraph[]> {
  const { message, hint } = (await import('../../i18n/errors/index.ts')).explain(error)
  // A command or a flag is no help to someone who is looking at a dialog.
  const advice = hint.split(/(?<=\.) /).filter((sentence) => !/: agentbridge |(?:^|\s)--[a-z]/.test(sentence))
  return paragraphs([bad(`✗ ${message}`), advice.length > 0 && advice.join(' ')])
}
