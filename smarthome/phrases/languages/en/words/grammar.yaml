# The small words that hold a sentence together, and those that can be passed over.

filler: >-
  hey, hi, hello, ok, okay, alright, all right, so, well, um, uh, er, oh, yo, good (morning|evening), excuse me, sorry,
  now, right now, for now, right away, straight away, immediately, at once, quickly, quick, asap, already, again,
  just, simply, only, also, too, as well, actually, currently, still, at the moment, at present, presently, really,
  very, for (me|us), me, us, thanks, thank you, cheers, dear, buddy, smart, electric, automatic, robotic,
  current, present, setting[s], level[s], value, shade of, tone, hue, over, go ahead [and], go and, try [to|and],
  <it_is> time to, time to, make arrangements to, do me a favo(r|ur) [and], (if|when) you (can|could), if possible,
  if you (don't mind|would|please), be (a dear|so kind) (and|as to), help me [to], shine, glow, look, even, further, mood, yourself, for a (while|moment|bit), cycle, session,
  nice, nice and, connected, remotely, located, that (is|are) (in|on) use, exactly, overall
wake: alexa, siri, google, olly, ollie, oli, computer, assistant, jarvis, switchbot, smarthome, echo, cortana
polite: >-
  please, pls, plz, kindly, (can|could|would|will) (you|u) [possibly|maybe], (would|do) you mind, (can|could|shall) we,
  let's, let us, how about, why don't (you|we), <want> you to, is it possible [for you] to, are you able to,
  i (was wondering|wonder) if you could, you (can|may|should|need to|have to|must)
polite modal: can, could
polite passive: (should|must|need to|needs to|has to|have to) be
polite get: >-
  would be (nice|great|good|lovely),
  <want> [to|to have|to get], (can|could|may) (i|we) [please] (have|get), (give|get|bring|fetch) (me|us), give, need,
  want, let (me|us) have, let there be, serve [me|us], i could really use, <want> to see, i'm in the mood for, i (fancy|feel like), time for, <it_is> time for
ensure verb: (make sure|ensure|be sure|see to it) [that|to]
article: the, my, our, your, this, that, a, an, some, its, their, (these|those)
it: it, that, this, (that|this) one
it plural: them, these, those, they, all of them, them all
it both plural: both of them, them both
single: one, ones, one of, a single
all plural: all [of], every [single], each [of]
both plural: both [of]
all kind=everything: everything, (all|every) [the|my|of the|of my] (device[s]|appliance[s])
here: >-
  [in|over|around] here, [this|the|my|current|the current|the whole|the entire] room['s], [this|the] (area|space),
  where i am, the room (i'm|i am) in
home: >-
  [whole|entire|full] (house|home|apartment|flat|place)['s], everywhere, anywhere, all over, (all|every|each) [the|of the] room[s],
  household, indoors, inside [the house]
link: of, 's, from the, with, using, via, inside of, within, throughout, around, across, through, near, by the, as, like
link=in: in
link=on: "on"
link=to: to, into, onto
link=at: at
link=by: by
link=for: for
link=from: from, instead of
link=after: after
join=and: and, "&", plus, as well as, along with, then, and then, and also, after that, but
join=pause: ";, !, …, :, —, <comma>"
join=pause query: "?"
except: except [for], but not, apart from, other than, excluding, but

is: is, are, (has|have) been, (is|are) (it|there), 're, that's, (that|which) (is|are), <it_is>
is ask=yes_no: (did|have|has) <somebody> (leave|left|turn[ed]|switch[ed]), do (i|we) have, are we, or not
is ask=yes_no do=lock: (did|have|has) <somebody> (lock[ed]|remember[ed] to lock) [up]
is ask=yes_no do=close: (did|have|has) <somebody> (close[d]|shut)
ask=value: >-
  (tell|show) (me|us) [about|if|whether], give me the (status|state), check [on|if|whether|that], (do you|let me|<want> to) know [if|whether],
  report, (see|find out) (if|whether), status, state, reading, what about
is ask=value: what's, what (is|are), how's, how (is|are), what does, where's, where is
ask=which: which [of|ones], what, list
ask=any: any [of]
is ask=any: (is|are) [there] some
is ask=value: how (high|low|much) is
is do=unlock: (is|are) not locked, (isn't|aren't) locked
is do=on: (is|are) not off, (isn't|aren't) off
is do=off: (is|are) not on, (isn't|aren't) on
is do=open: (is|are) not (closed|shut), (isn't|aren't) (closed|shut)
ask=any kind=everything: anything, something
ask=how_many: how many [of], count, [the] number of
ask=value of=temperature: how (hot|warm|cold|cool|chilly), how many degrees
is ask=value of=temperature: is it [too|very] (hot|warm|cold|cool|chilly), how (hot|cold) does it feel
is of=temperature: in (celsius|centigrade|degrees)
is of=humidity: "[too|very] (humid|damp|muggy)"
is of=battery: "[fully] charged"
is of=battery state=low: >-
  [a] (low|flat|dead) batter(y|ies), batter(y|ies) [is|are] [running|getting] (low|flat|dead), low on (battery|charge),
  need[s] [a] (new batter(y|ies)|charging)
is ask=value of=co2: air quality, co2 [level] (high|ok|okay)
is of=motion: (anyone|anybody|someone|somebody) moving
is kind=vacuum: (vacuum|vacuuming|cleaning|roomba) (done|finished)
ask=value of=humidity: how (humid|damp|dry)
ask=value of=brightness: how (bright|dim)
ask=value of=position: how (far|wide|much) open, how open
ask=value of=speed: how fast
ask=value of=watts: how much (power|energy|electricity), how many watts
ask=value of=battery: how much (battery|charge)
is ask=value: does
state: have, has, left, remaining, doing, say, read, showing, looking
state=set: set (to|at)

reply=yes: "yes, yeah, yep, yup, sure, ok, okay, go ahead, do it, confirm[ed], approve[d]"
reply=no: "no, nope, nah, cancel [that|it], don't, do not, never mind, no thanks, no thank you, deny, stop"
special=undo: undo [that|it|this|the last (one|thing|command|change)], (put|change|set) (it|that|them) back, revert [that|it]
special=list_timers: >-
  (list|show [me]|check|what are) [all] [the|my] (timers|schedules), (what|which) timers (are [set|there|running]|do (i|we) have),
  [are there|do (i|we) have] any timers [set|running], what's scheduled, what is scheduled, [my] timers,
  how (long|much time) [is] left on (the|my) timer
do=cancel verb: cancel, delete, remove, clear
timer: timer
timer plural: timers
timer vague: schedule[s]
later: set [up] a timer to
routine: routine, scene

# Remarks that explain a request. One with a wish is a request by itself.
aside: >-
  <i_am> [<very>] [too] (cold|freezing|chilly|hot|boiling|warm|tired|sleepy|home|back|leaving|done|awake|up),
  <it_is> [<very>] [too] (cold|freezing|chilly|hot|boiling|warm|stuffy|late|bedtime),
  <i_am> (going|off) (to bed|to sleep|out), <i_am> (trying|about) to (sleep|read|work), <i_am> on the phone,
  (company|guests|visitors|people|friends) [is|are] coming [over], time (for bed|to sleep|to go to bed), good night, bed time,
  <it_is> (day|night|day time|night time|morning|time (for bed|to sleep)), <i_am> done (in here|for (the day|today)), because, since, cause,
  <want> to (sleep|go to (bed|sleep)|read|rest|relax), i (don't|do not) like (this|that) (song|track|one),
  (for|to watch) (a|the) (movie|film), for (reading|dinner|bed|the night), to (read|sleep|relax), so (i|we) can (see|read|sleep|hear)
remark about=vacuum: >-
  [the|my] (floor[s]|carpet[s]|rug|house|room) (is|are|look[s]) [<very>] (dirty|dusty|filthy|a mess|messy),
  <it_is> [<very>] (dirty|dusty|filthy|messy)
remark wish=more of=brightness: >-
  [<it_is>|is|are] [<very>] too (dark|dim), <it_is> [<very>] (dark|dim|gloomy), [<it_is>|is|are] not bright enough,
  (isn't|aren't) bright enough, (i|we) (can't|cannot|can not|can barely|can hardly) see [anything|a thing|well]
remark wish=less of=brightness: "[<it_is>|is|are] [<very>] too bright, <it_is> <very> bright, (is|are) hurting my eyes"
remark wish=less of=volume: "[<it_is>|is|that's|that is] [<very>] too (loud|noisy), (<it_is>|that's) [<very>] (loud|noisy)"
remark wish=more of=volume: >-
  [<it_is>|is] [<very>] too (quiet|soft), [<it_is>|is] not loud enough,
  (i|we) (can't|cannot|can not|can barely|can hardly) hear [anything|a thing|you|well]
remark wish=less: "[<it_is>|is|are] [<very>] too (high|strong|intense|harsh|much|fast)"
remark wish=more: "[<it_is>|is|are] [<very>] too (low|weak|slow)"

# Longer courtesies, and what people add without changing the request.
polite: >-
  (would|could|will) you be so (kind|good) [as] to, (is there any|any) chance (you could|you can|of),
  (i'd|i would) (like|love|appreciate) it if you (could|would), it would be (nice|great|good) if you (could|would),
  do you think you (could|can), i'm asking you to, be sure to
polite get: <want> to drink, provide, shed, (i'm|i am) (craving|dying for|ready for), how about (some|a)
filler: any more, instead, than (now|this|before|it is|they are), for the day, if you will, one more time, entire, whole
here: above (me|us), around me, near me
aside: (i|we) (can't|cannot) (read|sleep), my eyes hurt, (i|we) have (guests|company|visitors) [coming [over]]
remark wish=less of=brightness: (is|are) (very|so|really) bright, <it_is> too much bright

# Words that only a question has.
is: been, drawing, consuming
is join=and: or
is ask=which: where are, (isn't|aren't) (the|my|our)
is do=on: plugged in
is do=close: drawn
is do=lock: (closed|shut) and locked, locked and (closed|shut), engaged, bolted

# Unknown words stop a sentence anyway. These are listed so that no device's name can make them known.
refuse: not, never, if, when, unless, before, while, without, remind, why, was, were, did
# Thanks for what is done, and what people mean to do themselves.
refuse: (thanks|thank you|cheers|sorry) for, let me
