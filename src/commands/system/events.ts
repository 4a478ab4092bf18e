import { startCourierWhenSetUp } from '../../core/api/delivery.ts'
import { type OwnerEvent, streamEvents } from '../../core/api/events.ts'
import { explain } from '../../i18n/errors/index.ts'
import { describeOwnerEvent, eventWords } from '../../i18n/events.ts'
import type { Cli } from '../cli.ts'

export async function events(cli: Cli): Promise<void> {
  const { signal } = cli
  const home = await cli.home()
  if (!cli.options.offline) {
    await home.relays()
    cli.defer(startCourierWhenSetUp(home, (error) => cli.say(explain(error).message)).stop)
  }
  cli.say(eventWords().waiting)
  const show = (event: OwnerEvent): Promise<void> => {
    cli.print(event, describeOwnerEvent(event))
    return cli.flush()
  }
  await streamEvents(home, show, signal)
}
