// The scripts know no command. At each Tab they hand over what is typed, and get back `files`, or `words` and then one
// candidate a line. They treat those lines as data alone, because a contact's name is another person's text.
import { oneOf } from '../../core/text.ts'
import type { Cli } from '../cli.ts'
import type { Action, CommandSpec } from '../spec.ts'
import { bashReplies, splitLine } from './bash.ts'
import { candidatesFor } from './candidates.ts'

const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_agentbridge() {
  local kind line
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(command agentbridge completion bash -- "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  [[ $kind == files ]] || compopt +o default 2>/dev/null
  return 0
}
complete -o default -F _agentbridge agentbridge`,

  zsh: `#compdef agentbridge
_agentbridge() {
  local -a lines
  lines=("\${(@f)$(command agentbridge completion zsh -- "\${(@Q)words[1,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)}")
  if [[ $lines[1] == files ]]; then _files; return; fi
  shift lines
  lines=("\${(@)\${(@)\${(@)lines//\\\\/\\\\\\\\}//:/\\\\:}/$'\\t'/:}")
  _describe agentbridge lines -M 'm:{[:lower:][:upper:]}={[:upper:][:lower:]}'
}
if [[ $funcstack[1] == _agentbridge ]]; then _agentbridge; else compdef _agentbridge agentbridge; fi`,

  fish: `function __agentbridge
    set -l word (commandline -ct)
    set -l plain (string unescape -- "$word")
    set -l lines (command agentbridge completion fish -- (commandline -opc) "$plain" 2>/dev/null)
    if test "$lines[1]" = files
        __fish_complete_path "$word"
    else
        string join \\n -- $lines[2..]
    end
end
complete -c agentbridge -f -a '(__agentbridge)'`,
}

async function reply(cli: Cli, specs: CommandSpec[], shell: string, typed: string[]): Promise<string[]> {
  const [line = '', tail = ''] = typed
  const words = shell === 'bash' ? splitLine(line).words : typed
  const found = await candidatesFor(cli, specs, words.slice(1, -1), words.at(-1) ?? '')
  if (found === 'files') return ['files']
  const values = found.map(([value]) => value)
  return ['words', ...(shell === 'bash' ? bashReplies(line, tail, values) : found.map((each) => each.join('\t')))]
}

export function completion(specs: CommandSpec[]): Action {
  return async (cli: Cli, _options: object, name: string, typed: string[]) => {
    const shell = oneOf('<shell>', name, Object.keys(SCRIPTS))
    const text = typed.length > 0 ? (await reply(cli, specs, shell, typed)).join('\n') : (SCRIPTS[shell] ?? '')
    cli.print(text, text)
  }
}
