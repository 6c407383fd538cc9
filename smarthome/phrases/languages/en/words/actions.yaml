# What can be done, and the settings that can be changed.

verb: >-
  turn, switch, toggle, set, put, paint, replace, jump, hit, adjust, alter, modify, have, get, move, bring, flip, flick, shift, swap, go, take,
  send, tell, ask, let, convert, update, select, tune, turning, switching, setting, putting
verb change: change, changing
verb brew: make, making
passive: become, be, to be, (be|get) (turned|switched|set|put|changed|made|adjusted)
state: turned, switched, powered
do=on: "[back] on"
do=off: "[back] off"
do=off kind=light plural: no (more light[s]|lights)
verb do=on: >-
  (<turn>|turning|switching) on, activate, enable, (fire|boot|start) up, energi(z|s)e, (give|supply|restore) power to, engage, wake up
verb do=off: >-
  (<turn>|turning|switching|shut|cut|knock) off, turn of, cut out, by (turning|switching) off, shut down, deactivate, disable, kill, cut,
  extinguish, douse, (i|we) (don't|do not) (need|want) [any]
do=off about=light vague: out
verb do=off about=light vague: (turn|put) out, get rid of, remove
do=off of=brightness: darkness, (completely|totally|pitch) (dark|black)
verb do=on about=plug vague: connect, plug in
verb do=off about=plug vague: disconnect, unplug
verb do=on opens: switch on, power (on|up)
verb do=off opens: switch (off|of), power (off|down)
verb do=on about=light opens: light up, light (the|my)
verb do=on about=light: illuminate
verb do=on about=tv vague: watch
do=on about=light state: lit
do=on state: active, running, working, going, activated
do=off state: stopped, inactive, deactivated
verb do=start: start, begin, run, launch, initiate, commence, operate, use, starting, kick off, get (going|started)
verb do=start about=vacuum vague: send out, deploy, release
do=start adjective: started
do=start: to work, do (your|its) (job|work|thing), [to] start
verb do=stop: stop, halt, end, quit, cease, finish, abort, stopping
verb do=open: open [up], opening, draw back, pull (back|open), roll up
verb do=close: close [down], closing, pull (shut|closed), roll down
verb do=shut: shut, shutting
verb draw: draw, pull
do=open: open
do=open state: opened
do=close: closed, shut
verb do=lock: lock [up], locking
verb do=lock vague: secure, bolt
verb do=unlock: unlock, unlocking, unbolt
do=lock state: locked [up], secured, secure
do=unlock state: unlocked
verb do=press: press, push, tap
verb do=keep: leave, keep
do=keep: alone, as (it is|they are|is)

verb do=more: increase, raise, boost, (turn|bring|crank|step|dial|ramp|pump|bump|put|kick) up, crank, amplify, enhance, lift, intensify, up, increasing
verb do=less: decrease, reduce, lower, (turn|bring|step|dial|knock|tone|put|take|cut|slow) down, drop, lessen, diminish, low the, lowering, soften
do=more adjective: intense, strong
do=more of=volume adjective: loud
do=more: increase, back up, up, higher, stronger, increased, raised
do=less: decrease, back down, down, lower, weaker, softer, decreased, reduced, lowered
degree=more: add more, more, extra
degree=less: less, not (so|as), fewer
verb do=more of=brightness: brighten [up], lighten [up], brightening
verb do=less of=brightness: dim [down], darken, dimming, fade [down]
do=more of=brightness: brighter, lighter, brightened
do=more of=brightness adjective: bright
do=less of=brightness: dimmer, darker, dimmed, duller
do=less of=brightness adjective: dim, dark, dull
do=more of=volume: louder, (speak|talk) (up|louder|more loudly)
do=less of=volume: quieter, (quiet|quieten) down, (speak|talk) (softer|quieter|more quietly|softly), more quiet[ly]
do=more of=speed vague: faster, speed up
do=less of=speed vague: slower
verb of=speed vague: slow
do=warmer: warmer, hotter, cosier, cozier
do=warmer adjective: warm
verb do=warmer: (warm|heat) up
do=cooler: cooler, colder
do=cooler adjective: cold
verb do=cooler: cool (down|off)
amount=little: "[a] (little|bit|little bit|tad|touch|notch|tiny bit), slightly, somewhat, (a|one) (step|level), one notch"
amount=lot: a lot, much, way, significantly, considerably

verb do=start kind=vacuum: >-
  vacuum [up], hoover [up], clean [up], sweep [up], tidy [up], do (the|some) (vacuuming|hoovering|cleaning),
  (cleaning|vacuum|vacuuming) time, suck up
do=start kind=vacuum: (to|and) (clean|vacuum|hoover) [up], vacuumed, cleaned, need[s] [a|some] (vacuuming|cleaning|hoovering)
kind=vacuum state=cleaning: (vacuuming|hoovering|cleaning|sweeping) [up|mode]
about=vacuum: "[dirty|dusty] (floor|carpet|rug)[s], dust, dirt, mess, crumbs"
do=dock: >-
  [to] [go|return] [back] to [the|its|his|her|your] [charging|home|docking] (dock|base|charger|station), docked
do=dock vague: "[to] (go|return|back|come) home, home, back, to (charge|recharge)"
verb do=dock: dock
verb do=dock vague: charge, recharge, return, recall, send (home|back)
state=charging: charging
verb brew about=coffee: brew, prepare, fix, pour, cook, brewing
brew: ready, made, brewed, prepared
verb brew kind=coffee: (start|begin) brewing, coffee time
about=coffee: "[two|three|a couple of] [fresh|hot|strong|big|large|small] (cup|mug|pot)[s] [of], (from|with|in|using) the machine"
verb do=on kind=kettle: boil [the kettle|[some|the] water]

verb do=play vague: play
verb do=play: start playing
verb do=play resumes: resume [playing], unpause, continue [playing], keep playing
verb do=pause: pause, pausing, stop playing
verb do=pause vague: hold
do=pause: on (pause|hold), paused
do=next: next [one]
do=previous vague: prior, preceding, before this [one]
do=next vague: following, forward
verb do=next: skip [ahead|forward]
do=previous: previous [one], go back [one|a], skip back[ward|wards], back (one|a), replay
do=previous about=music: last (song|track|tune)
do=fast_forward: fast forward
do=rewind: rewind
verb do=mute: mute, unmute, silence, muting, hush
do=mute: mute, muted, silent [mode], mute mode, no sound, quiet please, (be|keep|stay) quiet, shut up
about=music: song, track, tune, (in|on|of|from) (the|my|this) (play list|album|queue)
about=media: playback, item, video

of=brightness: brightness, intensity, luminosity, illumination, brightness level
of=color: colo(r|ur)[s], colo(r|ur)ed
of=color_temperature: (colo(r|ur)|white) temp[erature], warmth
of=temperature: temp, temperature[s]
of=target_temperature: (target|set|desired) temp[erature], set point
of=volume: volume[s], voice, sound[s], audio, loudness, noise
of=speed: speed[s], air flow, wind speed
of=speed kind=aircon: (ac|aircon|air conditioner) fan
of=position: position
of=channel: channel, ch
of=mode: mode
of=humidity: humidity
of=battery: battery, batteries, charge
of=co2: co2, carbon dioxide
of=watts: wattage, (power|energy) (use|usage|consumption|draw)
of=motion: motion, movement
of=leak: "[water] leak[s], leaking"
state=detected: detected, detecting, triggered
power: power, power supply, electricity, output, strength

level=max: max, maximum, highest, full [blast], fullest, strongest
level=max of=brightness: brightest, as bright as possible
level=max of=speed vague: fastest
level=min: min, minimum, lowest, minimal, weakest
level=min of=brightness: dimmest, darkest, as (dim|low) as possible
level=min of=speed vague: slowest
verb level=max vague: maximi(z|s)e, max out
verb level=min vague: minimi(z|s)e
level=half: half [way], medium, mid, middle
level=high: high
level=low: low, soft
fully: all the way, fully, completely, totally, entirely, wide

color=red: red, reddish, crimson, scarlet
color=orange: orange, amber
color=yellow: yellow, yellowish, gold, golden
color=green: green, greenish, lime
color=cyan: cyan, turquoise, aqua, teal, (to light|sky) blue
color=blue: blue, bluish, navy
color=purple: purple, violet, lavender
color=pink: pink, magenta, rose
color=white: white
white=2700: (warm|soft) white, candle light
white=4000: (neutral|natural) white
white=5500: (cool|cold) white
white=6500: day light [white]

mode=auto: auto, automatic mode
mode=cool: cool
verb mode=cool: cool
verb mode=heat: heat
mode=cool kind=aircon: cooling
mode=heat kind=climate: heat, heating
mode=dry vague: dry
mode=dry: dry mode, dehumidify, dehumidifying
mode=sleep vague: "[to] (sleep|night) mode"
mode=natural vague: natural [wind|breeze|mode]
mode=normal vague: normal mode
mode=baby vague: baby mode
mode=pet vague: pet mode
mode=manual vague: manual [mode]
mode=eco vague: eco [mode]
mode=comfort vague: comfort [mode]
mode=quiet vague: quiet mode
verb mode=mop kind=vacuum do=start: mop (the|my|our|up), start mopping
mode=fan vague: fan [only] mode, to fan [only]
swing: swing, oscillate, oscillation, oscillating
