# docs/adding-a-language.md explains these files and every tag.
letters: "[a-z]"
verb: first

says:
  which: "Which one: {choices}?"
  which_room: "In which room: {choices}?"
  which_time: "Do you mean {choices}?"
  comma: ", "
  or: " or "
  more: "another"

examples:
  control_light: ["Turn on the {name}", "Turn off the {name}", "Set the {name} to 50%"]
  control_curtain: ["Open the {name}", "Close the {name}"]
  control_aircon: ["Set the {name} to 24 degrees", "Turn on the {name}", "Turn off the {name}"]
  control_lock: ["Is the {name} locked?", "Lock the {name}"]
  control_vacuum: ["Start the {name}", "Stop the {name}"]
  control_media: ["Turn off the {name} in 30 minutes", "Turn on the {name}", "Turn off the {name}", "Mute the {name}"]
  set_power: ["Turn on the {name}", "Turn off the {name}"]
  get_status: ["What is the status of the {name}?"]

saving:
  before: ["save that as ", "save this as ", "save it as ", "save as ", "please save that as ", "remember that as ",
    "remember this as ", "save that as a routine called ", "save this as a routine called "]
  after: ["", " please"]
  unless: ["a ", "an "]

rules:
  comma: ","
  turn: turn|put|flip|flick|click
  it_is: it's|it is|it's getting|it is getting|it feels|it seems
  i_am: i'm|i am|we're|we are|i feel|i'm feeling|i am feeling|i'm getting
  somebody: i|we|you|someone|anyone|somebody|anybody
  very: very|really|so|quite|pretty|rather|a bit|a little|a little bit|kind of|kinda|way|far|much
  want: (i|we) [really|just] (want|need|would like|would love|would prefer|prefer|wish|could use|wanna)|(i'd|we'd) (like|love|prefer)
