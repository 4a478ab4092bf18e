#!/usr/bin/env bash
# scripts/fixture.sh <version>: saves a small home, made by the built command, in test/fixtures. Run it for each release
# that changes the store. Its key is a throwaway.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
target=$root/test/fixtures/home-$1
work=/tmp/agentbridge-fixture
mkdir "$work" "$target"
trap 'kill $(jobs -p); wait; rm -rf "$work"' EXIT
cd "$work"
export HOME=$work/nobody AGENTBRIDGE_RELAYS=ws://127.0.0.1:7797 AGENTBRIDGE_LANG=en
agentbridge=(node "$root/bin/agentbridge.js")
backend() { "${agentbridge[@]}" --home "$work/backend" "$@"; }
mobile() { "${agentbridge[@]}" --home "$work/mobile" "$@"; }
field() { node -p "JSON.parse(fs.readFileSync(0, 'utf8'))$1"; }

"${agentbridge[@]}" --home "$work/relay" relay --port 7797 &
mkdir docs
printf '# Card reader\n\nA card read times out after 37 seconds.\n' >docs/reader.md
printf 'read timed out\n' >trace.log
backend setup --yes --name backend
mobile setup --yes --name mobile
backend config set questions-daily 50
backend setup-responder --share docs --engine excerpts --yes
backend scope add default docs --exclude drafts/
backend connect "$(mobile link)" --offer default
mobile approve "$(mobile requests --json | field '[0].id')" --ask-back
backend contacts
backend about 'the card reader'
backend team create shop --scope default
"${agentbridge[@]}" --home "$work/backend" responder &
mobile ask backend 'Which timeout applies to card reads?'
kill $! && wait $!

backend trust "$(mobile link)" mobile
mobile trust "$(backend link)" backend
backend channel invite checkout mobile --from api
mobile channel accept checkout --from app
mobile post checkout '¿Por qué falla? 🙂' --from app --type bug_report --file trace.log
backend case new double-charge --channel checkout --from api --template blank
echo '- Both charges have one idempotency key.' >>.agentbridge-cases/checkout/double-charge.api.md
backend case put double-charge --channel checkout --from api --note 'Same key twice'
backend post notes 'Deploy on Tuesday.' --from api
backend approval request --title 'Seed three test cards'
backend ask mobile 'Which build is in the store?' --offline --no-wait
cp -R backend/identity.json backend/state.db backend/files "$target"
rm -rf "$target/files/.drafts"
