# docs/adding-a-language.md explains these files and every tag.
letters: "[ぁ-ヿ一-鿿]"
verb: last

says:
  which: "{choices}のどれですか？"
  which_room: "どの部屋ですか？（{choices}）"
  which_time: "{choices}のどちらですか？"
  comma: "、"
  or: "と"
  more: "そのほか"

examples:
  control_light: ["{name}をつけて", "{name}を消して", "{name}を50%にして"]
  control_curtain: ["{name}を開けて", "{name}を閉めて"]
  control_aircon: ["{name}を24度にして", "{name}をつけて", "{name}を消して"]
  control_lock: ["{name}はかかってる？", "{name}を施錠して"]
  control_vacuum: ["{name}を動かして", "{name}を止めて"]
  control_media: ["30分後に{name}を消して", "{name}をつけて", "{name}を消して", "{name}をミュートして"]
  set_power: ["{name}をつけて", "{name}を消して"]
  get_status: ["{name}の状態を教えて"]

saving:
  before: [これを, それを, 今のを, いまのを, さっきのを]
  after: [として保存, として保存して, として保存してください, として登録, として登録して, として登録してください,
    という名前で保存, という名前で保存して, という名前で保存してください, という名前で登録して]

# 「消すね」 says what the speaker is about to do.
announcing: [るね, すね, くね, るよ, すよ, くよ, るわ, すわ, くわ, るぞ, すぞ]

rules:
  comma: ","
  # The endings that make a request, for each class of verb. Past and negative endings are left out on purpose.
  wish: たい|なさい|ましょう|ます
  ru: る|て[な|から]|よう|ろ|<wish>|といて|とく|ちゃって
  su: す|して[な|から]|そう|せ|し<wish>|しといて|しとく|しちゃって
  u: る|って[な|から]|ろう|れ|り<wish>|っといて|っちゃって
  ku: く|いて|こう|き<wish>|いといて
  suru: する|して[な|から]|しよう|しろ|せよ|し<wish>|しといて|しとく|しちゃって|させ(る|て|たい|よう|ろ|といて)
  # After a て form, these describe a state.
  iru: いる|る|います|ます|ある|あります|おります
  # After a verb's past stem, these ask whether it was done.
  done: た(っけ|かな|か|かどうか|よね|の?|?)
  because: から|ので|んで|ため
  is: です|だ|な|ですね|ね|よ|なあ|なぁ|んだけど|んですが|けど|ですが|<because>|です<because>
  too: すぎ|過ぎ
