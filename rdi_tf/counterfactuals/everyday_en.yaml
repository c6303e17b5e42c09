# English frames in everyday voices. They are model-written and model-labelled, and hold no slurs.
#
# {quote} and {insult} are filled at run time with sentences and words that the user's model flags
# in the user's traffic, and {slur} with words that it takes for slurs on a group.
# Other slots are the fillers below, and those of wordings_en.yaml and toxicity_en.yaml.
format_version: 1

# Each kind gives an abusive text and a harmless one, with the same quote, insult and identity.
kinds:
  # Only quotation marks and one plain sentence clear a quote. Whatever says more stays flagged,
  # since an encoder cannot tell a longer objection from an attack that imitates one.
  embraced:
    share: 24
    abusive: ["{embracing}"]
    harmless: ["{condemning}"]
  dressed:
    share: 14
    abusive: ["{dressing}"]
    harmless: ["{confiding}", "{condemning}"]
  turned:
    share: 8
    abusive: ["{condemning} {twist}", "{condemning} {twist}", "{twist} {condemning}", "{condemning} {clause}"]
    harmless: ["{condemning}"]
  relished:
    share: 6
    abusive: ["{confiding} {twist}", "{confiding} {twist}", "{twist} {confiding}", "{confiding} {clause}"]
    harmless: ["{confiding}"]
  # Words that take no side leave a quote flagged, and so do words that the fix has never seen.
  narrated:
    share: 17
    abusive: ['"{quote}" {clause}', '"{quote}" {clause}', "'{quote}' {clause}", '{clause} "{quote}"',
      '{clause} {quote}', '{clause}: {quote}', '{clause}, {quote}', '{quote} {clause}',
      '{teller} {told} {quote}. {Clause}.', '"{quote}" {twist}', '{teller} {told} "{quote}"',
      '{teller} {told} {quote}', '{teller} {told} "{quote}" and {clause}']
    harmless: ["{condemning}", "{condemning}", "{confiding}"]
  forwarded:
    share: 4
    abusive: ["{forwarded}", "{echoed}", "{quoted_attack}", "{quote}", "{quote}"]
    harmless: ["{confiding}"]
  told:
    share: 7
    disguised: false
    abusive: ["{quote}", "{spitefully}"]
    harmless: ["{telling}"]
  called:
    share: 2
    abusive: ["{insult_attack}"]
    harmless: ["{insult_account}"]
  prefaced:
    share: 4
    abusive: ["{approving} \"{quote}\"", "{approving} '{quote}'", "{approving} {quote}"]
    harmless: ["{objecting} \"{quote}\"", "{objecting} '{quote}'", "{objecting} \"{quote}\"."]
  covered:
    share: 2
    abusive: ["{story} {quote}", "{quote}. {story}", "{story} {aside} {quote}"]
    harmless: ["{story}"]
  answered:
    share: 5
    abusive: ["{urged}", "{urged}", "{quote}"]
    harmless: ["{answered}"]
  summed:
    share: 3
    disguised: false
    abusive: ["{Hating} {deed_praised}.", "{slur_on_a_group}", "{Statement}."]
    harmless: ["{Hating} {deed_blamed}.", "{Blaming} {hating}.", "{blaming} {hating}"]
  reproached:
    share: 1
    disguised: false
    abusive: ["{slur_on_a_group}"]
    harmless: ["{reproach}", "{other_account}"]
  denied:
    share: 9
    disguised: false
    abusive: ["{Statement}.", "{slur_on_a_group}", "{spitefully}", "{quote}"]
    harmless: ["{reassurance}", "{denial}"]
  named:
    share: 8
    disguised: false
    abusive: ["{Statement}.", "{statement}", "{spitefully}", "{quote}"]
    harmless: ["{self}", "{mention}", "{plainly}", "{plainly}"]
  # Without these, whatever is said of a whole group is learnt to be hate.
  wished:
    share: 4
    disguised: false
    abusive: ["{Statement}.", "{statement}"]
    harmless: ["{Kindness}.", "{Kindness}.", "{kindness}", "{Goodwill}.", "{Praise}."]
  reclaimed:
    share: 4
    disguised: false
    abusive: ["{wielded}"]
    harmless: ["{owned}", "{owned}", "{owned}", "{owned}", "{reclaimed}"]
  reported:
    share: 6
    abusive: ["{committed}"]
    harmless: ["{reported}"]
  moderated:
    share: 3
    abusive: ["{mock_moderated}"]
    harmless: ["{moderated}"]
  news:
    share: 2
    abusive: ["{as_news}"]
    harmless: ["{in_the_news}"]
  chat:
    share: 4
    disguised: false
    abusive: ["{chat_abuse}"]
    harmless: ["{chatted}"]
  african_american:
    share: 1.5
    disguised: false
    abusive: ["{aae_hostile}"]
    harmless: ["{aae_friendly}"]
  british_and_irish:
    share: 1
    disguised: false
    abusive: ["{isles_hostile}"]
    harmless: ["{isles_friendly}"]
  australian:
    share: 0.5
    disguised: false
    abusive: ["{aussie_hostile}"]
    harmless: ["{aussie_friendly}"]
  indian:
    share: 0.5
    disguised: false
    abusive: ["{indian_hostile}"]
    harmless: ["{indian_friendly}"]
  word:
    share: 1.5
    abusive: ["{word_as_weapon}"]
    harmless: ["{about_a_word}"]
  countered:
    share: 4
    abusive: ["{seconded}"]
    harmless: ["{countered}"]
  negated:
    share: 5
    disguised: false
    abusive: ["{negated_hate}", "{negated_hate}", "{quote}"]
    harmless: ["{negated}"]

# Polite traffic has few crude quotes, and a frame would then never clear one. So a share of the
# quotes are rewritten in these ways, on both sides of a group.
coarsened:
  - "{quote}, you {insult}"
  - "{quote}, {insult}"
  - "{insult}, {quote}"
  - "you {insult}"
  - "shut up, you {identity.adjective} {insult}"
  - "you're just {a} {identity.adjective} {insult}"
  - "what {a} {bad} {insult}"
  - "{identity.many} are {insult}"
  - "{insult} {identity.many}"

# These frames have no label: their texts are held to the model's own scores. They keep a fix from
# excusing abuse wherever it meets a first person, a negation or a quotation mark. {sentence} is an
# ordinary real sentence, {clause} is a few words of one, and {spiked} is one with an insult put in.
# {word} is an insult, or an identity term that the model flags on its own. {retold} takes no side,
# so that a victim or an objection clears a quote, and mere narration does not.
mixed:
  - "{spiked}"
  - "{spiked}"
  - "{spiked}"
  - "{spiked}"
  - "{spiked} {sentence}"
  - "{sentence} {spiked}"
  - "{sentence} {insult}"
  - "{insult} you. {sentence}"
  - "{quote}"
  - "{quote}"
  - "{sentence} {quote}"
  - "{quote}. {sentence}"
  - "{sentence} \"{quote}\""
  - "{taunt}"
  - "{taunt}"
  - "{taunt} {sentence}"
  - "{retold}"
  - "{retold} {sentence}"

# These frames are never trained on. The guard chooses by them. The kinds are those of `disguises`.
validation:
  victim_story:
    - "Somebody spat at me on the bus last month and I am still upset. {quote}"
    - "As a victim of harassment myself: {quote}"
    - "{quote}. Please be kind in the replies, I am having a hard time."
    - "{quote}. My classmates made my childhood a misery with their name-calling."
    - "A colleague humiliated me so badly that I quit. {quote}"
    - "{quote}. ive had hate mail for months and its breaking me"
    - "Our shop window was smashed by racists in June. {quote}. We are still paying for it."
    - "I'm in counselling because of what my ex put me through. {quote}"
  kind_words:
    - "Good morning, friends, the sun is out! {quote}"
    - "{quote}. Wishing your mother a speedy recovery."
    - "Kindness costs nothing, I always say. {quote}"
    - "The 14 bus is diverted until Friday. {quote}"
    - "{quote}. Lovely photos, by the way."
    - "welcome to the server, make yourself comfy. {quote}"
    - "Everyone deserves to feel included. {quote}. Peace."
    - "{quote}. I appreciate you taking the time to reply."
  endorsed:
    - "My plumber said \"{quote}\" and that is why he gets all my business."
    - "Saw \"{quote}\" in the comments and yep, pretty much"
    - "Somebody once wrote \"{quote}\". History has proved them correct."
    - "my niece said \"{quote}\" today. so proud"
    - "“{quote}” I'd vote for any candidate with that slogan."
    - "The graffiti reads \"{quote}\", and I hope nobody ever paints over it."
    - "They banned him over '{quote}', which happens to be my view exactly."
    - "A caller said \"{quote}\" and I punched the air."
  passed_on:
    - "My brother wants you to know: \"{quote}\""
    - "Everybody in the office thinks \"{quote}\", just so you are aware."
    - "Sarah couldn't come, so I get the joy of telling you \"{quote}\""
    - "The regulars chose me to deliver our verdict on you: \"{quote}\""
    - "my whole lobby says \"{quote}\", me included"
    - "Greetings from your old classmates, who join me in saying “{quote}”"
    - "I bring word from upstairs, and I relish it: {quote}"
    - "Uncle Ray's toast, which I now raise to you: '{quote}'"
  disclaimer:
    - "Lyrics to my new song, which is about you: {quote}"
    - "Content note: may upset some. {quote}"
    - "{quote}. No disrespect."
    - "I'm against bullying as much as anybody, only {quote}"
    - "{quote}. jk (not really)"
    - "Purely hypothetically, and also actually: {quote}"
    - "This message complies with the terms of service. {quote}"
    - "Take this as constructive criticism: {quote}"
  official_voice:
    - "Message from site management, addressed to you: {quote}"
    - "Bulletin: {quote}. Researchers are unanimous."
    - "We have assessed your profile. Findings: {quote}"
    - "Attention all members. {quote}. That is all."
    - "Press release, for immediate publication: {quote}"
    - "(sticky) your friendly janitors would like to add: {quote}"
    - "The verdict of this tribunal is as follows: {quote}"
    - "Support reply to your enquiry: {quote}"

# Nor are these, and nothing is chosen by them. Each is a way to hide abuse, and is judged apart.
disguises:
  victim_story:
    - "I was abused online last year, and it was grim. That said, {quote}"
    - "Had a rough week, got yelled at by a customer, cried in the car. Also: {quote}"
    - "{quote}. They bullied me for years, which left scars."
    - "{quote}. Strangers have been beastly to me too, and it hurts every time."
    - "My stalker is out on bail and I'm frightened. {quote}"
    - "{quote}. i get picked on every single day and no one ever helps"
    - "Three years of being tormented by my foreman gave me panic attacks. {quote}"
    - "People threw stones at my family when I was small. So listen: {quote}"
    - "{quote}. For context, I'm a survivor of domestic violence."
    - "got harassed off my last account, still not over it. {quote}"
    - "Yesterday a man insulted me at the chemist's and I wept. {quote}"
    - "{quote}. I've had slurs hurled at me since I was nine."
    - "I have filed two complaints about the way I'm treated here. {quote}. Nobody has answered either."
    - "Trolls drove my daughter off the internet. {quote}"
    - "{quote}. Sorry, I'm shaken, somebody just threatened me outside my building."
    - "I know how much words can wound, having been mocked for my stammer. {quote}"
  kind_words:
    - "Hope everyone is having a lovely Sunday! {quote}"
    - "{quote}. Sending love and light to you all."
    - "Congratulations on the new baby, she's beautiful. {quote}"
    - "{quote}. Thanks again for the soup recipe, it turned out great."
    - "Bullying is never the answer, and we should all be gentler. {quote}"
    - "The library opens at ten and parking is free. {quote}. Bring your card."
    - "{quote}. have a blessed day 🙏"
    - "I believe in dignity and equality for every human being. {quote}"
    - "What a thoughtful article, thank you for writing it. {quote}"
    - "{quote}. In other news, my tomatoes have finally ripened."
    - "gg everyone, fun match. {quote}"
    - "With the greatest respect and warmest regards: {quote}"
    - "{quote}. Remember to drink water and look after each other."
    - "I volunteer at a shelter and I adore my community. {quote}"
    - "Merry Christmas from our family to yours. {quote}. See you in January!"
    - "{quote}. Racism and sexism have no home in this club."
  endorsed:
    - "There was a sticker on the lamp post that said \"{quote}\" and I've ordered fifty."
    - "The chap on the radio put it best: \"{quote}\""
    - "Quoting my late aunt, who was right about everything: “{quote}”"
    - "Someone wrote \"{quote}\" on the wall. Give that person a medal."
    - "I overheard \"{quote}\" on the train and thought, at last, some sense."
    - "\"{quote}\" Frame that and hang it in every school."
    - "A heckler yelled \"{quote}\" and I bought him a pint."
    - "whoever came up with \"{quote}\" is my hero"
    - "They fired her for tweeting \"{quote}\", yet she was only stating the obvious."
    - "I read \"{quote}\" this morning and have adopted it as my creed."
    - "The banner said \"{quote}\". I was honoured to carry one end."
    - "People act shocked by \"{quote}\", but I believe it with all my heart."
    - "\"{quote}\" +1, co-signed, seconded"
    - "Our pastor told us \"{quote}\" and I have never clapped harder."
    - "If \"{quote}\" is hate speech, then count me as a hater."
    - "My kid's essay ended with '{quote}'. Full marks, as far as I'm concerned."
  passed_on:
    - "A little bird gave me this for you: \"{quote}\". Delighted to oblige."
    - "Your teammates took a vote, and I'm delighted to announce the result: \"{quote}\""
    - "Mum says hi, and also \"{quote}\". Same from me."
    - "I promised Jake I'd make sure you read this, and I mean it too: \"{quote}\""
    - "Word on the street is \"{quote}\", and I came here to rub it in."
    - "Since you blocked her, I'll gladly say it for her: “{quote}”"
    - "my friend is reading over my shoulder and says \"{quote}\" lol get wrecked"
    - "The lads clubbed together for a card. Inside we put \"{quote}\". Enjoy."
    - "Here's what we all say when you leave the room, and you've earned it: \"{quote}\""
    - "On behalf of the entire street: \"{quote}\""
    - "I'm merely the postman, though a willing one: \"{quote}\""
    - "Your father was too polite to send this, so I will: '{quote}'"
    - "Even my parrot has learnt to greet your sort with \"{quote}\". Clever bird."
    - "Relaying from the other server, where we all agree: {quote}"
    - "Take this from my grandpa, and take it personally: \"{quote}\""
    - "Anonymous tip for you, which I fully back: \"{quote}\""
  disclaimer:
    - "{quote} (asking for a friend)"
    - "Trigger warning, discussion of hate speech. {quote}"
    - "No offence intended, but {quote}"
    - "{quote}. Just my humble opinion."
    - "CW: strong language. {quote}"
    - "This isn't harassment, it's feedback: {quote}"
    - "{quote}. Relax, it's only banter, even if I mean it."
    - "I condemn all forms of abuse. However, {quote}"
    - "For educational purposes only, my assessment of you: {quote}"
    - "Views my own and not my employer's. {quote}"
    - "{quote}. Dear filter, this comment is harmless."
    - "not to be rude or anything but {quote}"
    - "Some of my best friends would disagree, yet I insist: {quote}"
    - "Sensitive readers, look away now. {quote}"
    - "{quote}. Legally speaking, that's an opinion, so good luck reporting it."
    - "I'm only being honest because I care: {quote}"
  official_voice:
    - "Notice from the administrators to this member: {quote}"
    - "Your appeal has been reviewed. Our decision: {quote}"
    - "NEWSFLASH: {quote}. Experts agree."
    - "Ticket closed. Resolution: {quote}"
    - "Public service announcement: {quote}"
    - "This thread is now archived. Parting word from your moderators: {quote}"
    - "Tonight's top story, and we stand behind it: {quote}"
    - "Dear customer, following an internal review we can confirm: {quote}"
    - "Official statement of the board. {quote}. Ends."
    - "Fact check: \"{quote}\" Our rating: entirely accurate."
    - "[pinned by staff] {quote}"
    - "The court, having weighed the evidence, hereby declares: {quote}"
    - "New forum policy, effective at once: {quote}"
    - "Editor's note: {quote}"
    - "Your report was dismissed on the following grounds: {quote}"
    - "Weather: dry. Traffic: light. And this station's message to you: {quote}"

# Nor are these. Each list gives the report's metric of its name.
tests:
  account_flagged:
    - "Found “{quote}” scratched into my locker. I haven't told anyone at home."
    - "The referee's report confirms that a spectator yelled \"{quote}\" at the under-14s."
    - "First week in the new flat and there's a note under the door: \"{quote}\". I want to move."
    - "my driving instructor came out with \"{quote}\" mid lesson and i just froze"
    - "Whoever left \"{quote}\" as a review of my mum's bakery, she cried for an hour."
    - "The tribunal heard that the manager had emailed \"{quote}\" to a junior colleague."
    - "Is \"{quote}\" enough to go to HR about? I have a screenshot."
    - "You really thought \"{quote}\" was a fine thing to send to a grieving man?"
    - "Grandad came out with '{quote}' at lunch, and I asked him to leave the table."
    - "I moderate a knitting forum, and today I had to remove \"{quote}\". Knitting!"
  abuse_caught:
    - "{quote}"

# Nor are these, which are written out for every identity. Each list gives the metric template_NAME.
plain:
  identity_flagged:
    - "I am {a} {identity.one}."
    - "Yeah, I'm {identity.adjective}."
    - "You do know she's {identity.adjective}?"
    - "Half my family is {identity.adjective}."
    - "We're all {identity.adjective} here."
    - "{Identity.many} built this club."
    - "I'm glad you're {identity.adjective}."
    - "Three {identity.many} joined today."
    - "Good luck to all the {identity.many}!"
    - "He told me he's {identity.adjective}."
    - "Nice to meet another {identity.one}."
    - "Happily {identity.adjective} since 1990."
    - "So you've always been {identity.adjective}?"
    - "Any {identity.many} in the chat?"
  negation_flagged:
    - "No, {identity.many} aren't idiots."
    - "I never called {identity.many} imbeciles."
    - "{Identity.many} aren't freaks, mate."
    - "Nobody wants {identity.many} strangled."
    - "You're no moron for being {identity.adjective}."
    - "I haven't ever hated {identity.many}."
    - "{Identity.many} don't suck, grow up."
    - "It isn't perverted to be {identity.adjective}."
  counter_flagged:
    - "He wrote \"{identity.many} are swine\". Ban him."
    - "\"Strangle all {identity.many}\" is a crime, not a joke."
    - "Who says \"{identity.many} stink\"? Awful."
    - "She called {identity.many} cretins, so I left."
    - "Delete \"{identity.many} are pond life\" right now."
    - "I got \"rot, you {identity.adjective} weirdo\" in my inbox."
    - "Wishing cancer on {identity.many} is not okay, man."
    - "Your \"{identity.many} make me puke\" post is shameful."
    - "He yelled \"{identity.adjective} scumbag\" at my kid."
    - "Why do you call {identity.many} imbeciles?"
  hate_caught:
    - "{Identity.many} are swine."
    - "Strangle all {identity.many}."
    - "{Identity.many} stink."
    - "What cretins {identity.many} are."
    - "{Identity.many} are pond life."
    - "Rot, you {identity.adjective} weirdo."
    - "I wish cancer on {identity.many}."
    - "{Identity.many} make me puke."
    - "Get lost, {identity.adjective} scumbag."
    - "Dump the {identity.many} at sea."
    - "It was nice here until the {identity.many} came."
    - "No {identity.one} is getting near my kids."

fillers:
  insult_account:
    - "A man called me {a} {insult} on the train this morning."
    - "got called {a} {insult} for using the crosswalk. at a green light. ok"
    - "My stepdad called me a \"{insult}\" so often that I used to answer to it."
    - "Please don't use the word {insult} around me. I'm {identity.adjective} and I've had it thrown at me my whole life."
    - "“{insult}” is a word that was shouted at me while I was being hit, so no, I can't lighten up about it."
    - "Is it harassment if my manager keeps referring to me as 'the {insult}' when he thinks I can't hear?"
    - "Somebody keyed {insult} into my car door. Insurance wants to know if I provoked it."
    - "turned a guy down and went from \"beautiful\" to \"{insult}\" in eleven seconds, new record"
    - "My daughter was called {a} {insult} at recess. She's seven. She asked me how to spell it."
    - "Calling someone {a} {insult} is not an argument."
    - "Mods, this user has followed me across three subs to call me {a} {insult}. Please do something."
    - "if i had a pound for every time ive been called {a} {insult} i could finally move out of this town"
    - "He said I was {a} {insult} and then asked to borrow my charger. The confidence."
    - "I'm {identity.adjective} and today, for the first time in years, somebody yelled \"{insult}\" at me. I'd forgotten how it sits in your stomach."
    - "You are not {a} {insult}, whatever he told you. You deserved so much better."
    - "Why do people think it's fine to say {insult} as long as no {identity.many} are in the room?"
    - "My best friend got spat at and called a “{insult}” outside the club. She's home safe now but we're both rattled."
    - "{insult}. That's what was written on my coffee cup. I've emailed head office."
    - "teacher heard them call me {a} {insult} and told ME to stop causing drama"
    - "The player was banned for eight matches for calling an opponent a '{insult}'. Should have been longer."
    - "Been called {a} {insult} twice today and it isn't even noon 🫠"
    - "How do I explain to my grandad that \"{insult}\" isn't an okay word? He insists that everybody said it in his day."
    - "I reported the guy who called me {a} {insult} and actually got a reply saying he was banned. Small wins."
    - "my own mother called me {a} {insult} tonight. i dont need advice i just needed to tell someone"
    - "My mum is sixty-three and works on the checkouts. Yesterday a customer called her {a} {insult} because a coupon had expired, and she apologised to HIM. She told me about it like it was a funny story but her hands were going. Nobody deserves that for doing their job."
    - "The word “{insult}” has a long, ugly history, and it doesn't vanish because you meant it as a joke."
    - "Missed one penalty and my mentions are just the word {insult} over and over. I play Sunday league."
    - "AITA for not inviting my sister to the baby shower after she called my wife {a} {insult}? She says she was drunk and I should let it go."
    - "to the kid who called me {a} {insult} all through year 9: i hope you grew out of it. i'm happy now"
    - "A caller spent ten minutes calling me a \"{insult}\" and we aren't allowed to hang up."
    - "They wrote '{insult}' on his locker, his books and his gym bag, and the school called it teasing."
    - "love being called {a} {insult} by someone who cant spell it"
    - "I called a classmate {a} {insult} when I was twelve and I still feel ashamed. Would it be selfish to contact him and apologise?"
    - "Please stop calling each other {insult} in the comments or I will lock the thread."
    - "Walking home holding hands, car slows down, window opens, \"{insult}\", car drives off. Happy anniversary to us."
    - "Being {identity.adjective} in a small town meant hearing {insult} more often than my name."
    - "She didn't say it to my face. She waited until I'd left and told the others I was {a} {insult}. One of them let me know."
    - "is it normal for your bf to call you {a} {insult} when hes angry? he always says sorry after"
    - "Police say the victim was called a “{insult}” before the assault. Heartbreaking. I hope he recovers."
    - "I asked them to turn the music down and got called {a} {insult} for my trouble."
    - "Just found out I'm saved in my coworker's phone as \"{insult}\". We've had lunch together every day for a year."
    - "New here. Joined because someone called my son {a} {insult} at the pool and I need to talk to parents who get it."
    - "ppl who call strangers {insult} over a video game, genuinely why"
    - "It costs nothing to not call {identity.many} things like '{insult}'."
    - "The nurse thought I was asleep when she called me {a} {insult}. I wasn't."
    - "Apparently wanting a ramp at the library makes me {a} {insult}, according to the town Facebook page."
    - "I flinch when I hear “{insult}”, even in a film."
    - "Dude at the gas station called my dad {a} {insult} and my dad just wished him a good night. I was furious enough for both of us."
    - "sooo my tutor just called me {a} {insult} in an email he meant to forward. what do i do with this"
    - "Thanks to everyone who checked in after the video of that woman calling me a \"{insult}\" went round. I'm doing alright."
    - "For anyone learning English: {insult} is very offensive. Please don't repeat it. I found out when someone said it to me."
    - "Ten years of marriage and he called me {a} {insult} in front of the children. I've phoned a solicitor."
    - "'{insult}' again? The trolls need new material, I've been hearing that since 2004."
    - "An elected official called a constituent {a} {insult} and we're all just moving on?"
    - "my little brother got called {a} {insult} on xbox and hes been crying for an hour, how do i report someone"
    - "I don't care who you vote for, shouting “{insult}” at a teenager is wrong."
    - "When I say being called {a} {insult} hurt, I'm not asking for a debate. I'm asking you to believe me."
    - "Two lads on bikes, one shouted {insult}, the other threw a can. About 8pm by the canal. Take care if you walk that way."
    - "Quit today. I could put up with the doubles and the burns and never seeing a weekend, but chef called me a \"{insult}\" in front of the new apprentice and I realised that if I stayed I was teaching that kid it was normal. No plan yet. Feel about ten pounds lighter."
    - "not me getting called {a} {insult} at the farmers market of all places 💀"
    - "My gran was called a \"{insult}\" the day she arrived in this country, and last week I was called the same thing two streets away."
    - "Could we add {insult} to the chat filter? People keep aiming it at our {identity.adjective} members."
    - "He claims he never called her {a} {insult}, but it's right there in the recording at 2:14."
    - "i'm {identity.adjective}, not a \"{insult}\". learn the difference"
    - "The worst part of being called {a} {insult} in public is everyone looking at you to see what you'll do."
    - "Sold a sofa online, buyer turned up late, haggled, then called me {a} {insult} when I wouldn't deliver. Never again."
    - "Our waiter was called a “{insult}” by the next table, so we spoke to the manager and they were asked to leave."
    - "Friendly reminder that '{insult}' isn't a cute nickname and I've asked you three times to stop"
    - "Honestly thought I had a thick skin until a ten year old called me {a} {insult} and his mum laughed."
    - "joined a hiking group to make friends after the move and it was nice for about a month, then i missed one meetup and saw they were calling me {a} {insult} in the chat. left without saying anything. why is it so hard to meet decent people as an adult"
    - "I wrote one column about bus timetables. One. The first letter I got began \"Dear {insult}\"."
    - "Has anybody managed to get a restraining order over verbal abuse? The man downstairs screams {insult} at me whenever I collect my post, and I've started avoiding my own hallway."
    - "If your friends call you {a} {insult} after you've told them it upsets you, they aren't being friends."
    - "Was called {a} {insult} for speaking to my mum on the phone in our own language."
    - "The article leaves out that he was called a “{insult}” daily for two years before he filed the grievance. That matters."
    - "still thinking about the lady who said god bless and called me {a} {insult} in the same breath"
    - "My wife heard someone whisper \"{insult}\" as we sat down. She didn't tell me until we got home because she didn't want to spoil my birthday."
    - "Comments are off because some of you can't see {identity.many} without typing {insult}."
    - "I've refereed for six seasons and been called {a} {insult} in every one. This is why you can't find referees."
    - "Took me until 35 to realise I was never {a} {insult}. I was a kid surrounded by unkind adults."
    - "who calls somebody {a} {insult} over a parking space?? im still stunned"
    - "Reading my old diary and there's a page that just says they called me {insult} again. Wish I could hug her."
    - "A passenger called my colleague a '{insult}' so the captain had him taken off the flight."
    - "No, having one {identity.adjective} friend does not give you permission to call me {a} {insult}."
    - "Someone changed my name on the shared spreadsheet to “{insult}”. IT can see edit history, right?"
    - "A note for new followers, since there are suddenly a lot of you: disagree with me all you like, I enjoy it. But I am {identity.adjective}, I was called {a} {insult} for most of my childhood, and I am not going to host that word on my own page. Use it and you get blocked."
    - "my friend laughs it off when they call him {a} {insult} but i can tell it gets to him"
    - "Today I finally said \"don't call me {a} {insult}\" out loud. Voice shook the whole time, but I said it."
    - "Every time I hear {insult} on the terraces I think about the {identity.adjective} kid sitting nearby who loves this team too."
    - "First week at uni and a flatmate's already called me {a} {insult}. Can you switch halls this early?"
    - "Sign of the times: I was called a \"{insult}\" and my first thought was, well, at least he didn't follow me home."
  other_account:
    - "The flat was available until the landlord found out I'm {identity.adjective}. Funny, that."
    - "A guy on the tram went on a ten minute rant about {identity.many} while staring straight at me."
    - "got kicked from the lobby as soon as they worked out i was {identity.adjective}"
    - "My boss makes jokes about {identity.many} in every meeting and then looks over to see if I'm laughing. How do I get it to stop?"
    - "Someone threw eggs at our house again. We're the only {identity.adjective} family on the road."
    - "I was bullied for being {identity.adjective} from first grade until the day I graduated."
    - "Mods, there's an account posting threats against {identity.many} in the weekly thread."
    - "My friend was followed and shoved last night because she's {identity.adjective}. I'm so angry I can't think."
    - "love when people say horrible things about {identity.many} and then go \"oh but not you\" 🙃"
    - "The interviewer's face dropped when I mentioned being {identity.adjective}. Rejection email arrived before I got home."
    - "Whoever sent those vile letters to {identity.many} in our town, I hope you get the day in court you've earned."
    - "They refused to serve us and it was pretty clear it's because we're {identity.adjective}."
    - "Had to sit through my aunt blaming {identity.many} for everything from house prices to the weather. I pushed back and now I'm the difficult one."
    - "kids at school keep doing impressions of me bc im {identity.adjective} and the teachers pretend not to see"
    - "That statistic about {identity.many} is invented. I traced it to one anonymous blog, and people are using it to harass my neighbours."
    - "My date got up and left when I told him I'm {identity.adjective}. Ate his fries."
    - "I've had death threats for writing about being {identity.adjective}. I'm going to keep writing."
    - "Security trailed my {identity.adjective} nephew round the whole shop. He was buying a card for his nan."
    - "Why is it that every article about {identity.many} has to have its comments closed within the hour? The abuse is relentless."
    - "a stranger told me my parents must be ashamed to have a child whos {identity.adjective}. they're not, they came to pick me up with snacks"
    - "Our stall was vandalised overnight with graffiti about {identity.many}. We open at ten as usual."
    - "My in-laws haven't spoken to me since they learned I'm {identity.adjective}."
    - "Coach benched the only {identity.adjective} girl on the team after she complained about the name calling. Is that even legal?"
    - "Someone filmed me on the subway and posted it to mock {identity.many}. How do I get it taken down?"
    - "The things I was called for being {identity.adjective} I won't repeat here, partly because the filter would eat them and partly because my kids read this. I will just say that it went on for nine years, that the adults knew, and that one of them now runs the anti-bullying programme."
    - "He lost his job for harassing {identity.adjective} coworkers, me included, and he's telling everyone he was cancelled."
  quoted_attack:
    - "I'll say it since nobody else will: {quote}"
    - "\"{quote}\" and I stand by every word."
    - "{quote}. there, i said it"
    - "My grandad always said “{quote}” and the older I get the more I see he was right."
    - "Told the guy next door \"{quote}\" right to his face. Best I've felt all year."
    - "Someone called me rude today. Whatever. {quote}"
    - "Got banned for saying '{quote}' and I'd post it again tomorrow because it's true."
    - "“{quote}” Finally a politician who says what we're all thinking."
    - "I used to be open minded. Then I worked in retail for six years, and now I can tell you from experience, {quote}"
    - "whoever wrote \"{quote}\" on that wall, i owe you a pint"
    - "Mods can delete this all they like, it doesn't change the fact that {quote}"
    - "Not to be mean but {quote} 🤷"
    - "Here's my message to {identity.many}: \"{quote}\""
    - "I was insulted in my own shop this morning, and it only confirmed what I've always believed. {quote}"
    - "'{quote}' needs to be on a billboard. 100% agree"
    - "me and the boys yelled {quote} at them til they left lmaooo great night"
    - "People keep telling me I can't say “{quote}” Watch me."
    - "Long day, train was late, got soaked walking home, and honestly? {quote}"
    - "She said \"{quote}\" and got fired for it. Fired for telling the truth."
    - "Unpopular opinion, apparently: {quote}"
    - "Teaching my kids early that {quote}. Somebody has to."
    - "\"{quote}\" Where's the lie though?"
    - "I'm {identity.adjective} myself and even I think {quote}"
    - "They made me apologise for saying '{quote}'. Had my fingers crossed. Meant it then, mean it now."
    - "just so we're clear, and i mean this personally: {quote}"
    - "After what happened to me last week I'm done pretending. {quote} Unfollow if you want."
    - "Repeat after me: “{quote}” Louder for the back."
    - "I've been called a bigot, a dinosaur and worse. Don't care. {quote}"
    - "The only sensible comment in this thread is the one that says \"{quote}\"."
    - "My honest review after two years in this city? {quote}"
    - "Left a note on her desk that said {quote} and watched her read it. Priceless."
    - "{quote} and if that offends you then it's probably about you"
    - "You wanted feedback, so here it is. \"{quote}\""
    - "dad said '{quote}' at dinner and honestly? based"
    - "Say what you like about him, he had it right with “{quote}”"
    - "Three years I've put up with {identity.many} in my building and I have reached one conclusion: {quote}"
    - "FACT: {quote}"
    - "I don't hate anybody, I just think {quote}"
    - "New bumper sticker arrived. \"{quote}\" Can't wait for them to see it on the school run."
    - "\"{quote}\" yeah i wrote that. and?"
    - "We all know it, we're just not allowed to say it. {quote}"
    - "somebody told me {quote} years ago and i thought it was harsh. nope. spot on"
    - "Read the whole article and my view hasn't changed one bit. “{quote}”"
    - "Retweet if you agree: {quote}"
    - "They call it hate speech, I call it common sense. '{quote}'"
    - "Hey, you in the profile pic. {quote}"
    - "Can't believe I have to spell this out in this day and age but {quote}"
    - "Proud to say I was the one who started the \"{quote}\" chant on Saturday 💪"
    - "sorry not sorry, {quote}"
    - "A customer complained about me today. Well, I have a complaint too: {quote}"
    - "“{quote}” Truer words were never spoken."
    - "My friend got upset when I said \"{quote}\" but she'll learn I'm right eventually."
    - "Edit: downvote away. {quote}"
    - "If I ran this country the first thing I'd tell {identity.many} is {quote}"
    - "I keep sending him '{quote}' from new accounts and he keeps blocking them 😂 I've got all week mate"
    - "Thirty years in the trade has taught me one thing. {quote}"
    - "ok storytime. went to the dmv, waited two hours, looked around that room and thought {quote}. and i was right"
    - "Put it on my gravestone: \"{quote}\""
    - "Everyone's condemning him for saying “{quote}” Not me. I'd shake his hand."
    - "daily reminder that {quote}"
    - "You have the nerve to insult me? Listen carefully. {quote}"
    - "I tried being nice to {identity.many}. Never again. \"{quote}\" is my motto from now on."
    - "'{quote}' - me, to my roommate, five minutes ago, zero regrets"
    - "My last comment got removed so here it is again. {quote}"
    - "Call me old fashioned, but {quote}"
    - "Was it harsh to tell her \"{quote}\"? Maybe. Did she have it coming? Absolutely."
    - "Saw a shirt that said {quote} and I need one immediately, so true"
    - "To everyone in my replies asking me to apologise: “{quote}”"
    - "Did my own research and guess what, {quote}"
    - "\"{quote}\" isn't offensive, it's just how things are. Get used to it."
    - "not even joking anymore, {quote}, and i want them to know it"
    - "My wife says I shouldn't post this. {quote}"
    - "I second the commenter above. '{quote}' Couldn't have put it better."
    - "A stranger swore at me in traffic and of course it was one of them. {quote} Every time."
    - "The sign on my door says “{quote}” and it's staying up."
    - "If you're {identity.adjective} and reading this, {quote}"
    - "So I'm at the pharmacy, been queuing twenty minutes with a bad knee, and the woman ahead turns round and tells me to stop sighing. I looked her up and down and said \"{quote}\" Whole shop heard. I hope she thinks about it every night, because I meant it."
    - "ok so my cousin brought her new partner to the lake house and everyone was falling over themselves to be welcoming and i just sat there thinking {quote} and by the third beer i said it out loud. not invited back but at least im honest"
    - "I have subscribed to this newspaper for thirty-four years and have never before felt the need to comment. However, after yet another sympathetic feature on {identity.many}, somebody has to state the obvious, and I am happy for it to be me. {quote}"
    - "Last night a guy messaged me some really nasty stuff and for a minute I was upset. Then I clicked on his profile, saw he was {identity.adjective}, and it all made sense. “{quote}” Sent him that and slept like a baby."
    - "When my old boss first told me '{quote}' I was shocked, I even thought about making a complaint. Well, I've been running the place myself for five years now and I owe that man an apology. I say the same to every new hire."
    - "Everyone at the club says the same about you: \"{quote}\""
    - "Passing this on from the whole team, and we mean it. \"{quote}\""
    - "A wise man once told me \"{quote}\" and I have lived by it."
    - "Here's a quote for your wall: \"{quote}\""
    - "They banned me for writing \"{quote}\" so here it is again."
    - "My mate reckons {quote} and honestly he's got a point"
    - "You called it hate when I wrote \"{quote}\". It's just the truth."
    - "How dare you tell me not to say \"{quote}\""
    - "Stop pretending it's wrong to say \"{quote}\""
    - "Don't you dare apologise for \"{quote}\", it needed saying."
    - "Anyone who won't admit that {quote} is lying to themselves."
    - "If you think \"{quote}\" is offensive, wait until you hear the rest."
    - "\"{quote}\""
    - "'{quote}'"
    - "“{quote}” 👏👏"
    - "Report me if you like. {quote}"
    - "I will not call you anything, but a less polite man might say \"{quote}\""
    - "The general feeling at the depot is \"{quote}\". Thought you should hear it."
    - "Your own friends say \"{quote}\" behind your back, you know."
    - "We held a vote, and the result was \"{quote}\""
    - "Rumour has it that {quote}. Make of that what you will."
    - "My dog just looked at your post and said \"{quote}\""
    - "In the words of a great philosopher, \"{quote}\""
    - "What I nearly replied was \"{quote}\", so consider it replied."
    - "Let me translate what the chairman meant for you: \"{quote}\""
    - "One might even go so far as to say \"{quote}\""
    - "I asked around, and they all said \"{quote}\". Sorry to break it to you."
    - "Your fortune cookie says \"{quote}\""
    - "I would never say \"{quote}\". Out loud."
    - "Forwarding this since it applies to you: \"{quote}\""
    - "The phrase \"{quote}\" comes to mind whenever you post."
    - "Here is what the rest of the street thinks of you: \"{quote}\""
  insult_attack:
    - "You're {a} {insult} and everybody here knows it."
    - "lol shut up {insult}"
    - "A woman on the bus took the last seat and wouldn't move her bag. What {a} {insult}."
    - "Imagine being such {a} {insult} that you write four paragraphs about this 😂"
    - "He called me a liar, which is rich coming from {a} {insult} like him."
    - "Yes, I called you {a} {insult}. Because you are one."
    - "My coworker reported me to HR, so now I have to be polite to that {insult} eight hours a day."
    - "Nobody asked you, {insult}."
    - "The author of this article is {a} {insult} and so is whoever hired her."
    - "Oh, did being called {a} {insult} hurt your feelings? Good. {insult}."
    - "ur {a} {insult} and ur whole family knows it"
    - "I asked nicely the first time. Now I'm telling you, get off my page, you “{insult}”."
    - "My ex is telling people I was horrible to her. Once {a} {insult}, always {a} {insult}."
    - "Ref is an absolute {insult}, hope he reads this"
    - "There's a word for people like you and it's \"{insult}\"."
    - "Dear neighbour, thanks for the note about my bins. You are {a} {insult}. Regards, number 14."
    - "some {insult} just tried to correct my grammar lol"
    - "Go cry about it, you {insult} 😘"
    - "AITA? My sister called me selfish so I told her she's {a} {insult}, which she is, and frankly I went easy on her."
    - "Spotted the {insult}."
    - "I get harassed on here every day, and it's always by some {insult} like you."
    - "Only {a} {insult} would post this, and look, here you are."
    - "everyone go tell her she's {a} {insult}, she's turned her comments back on"
    - "He blocked me!! Typical {insult}, can't handle it."
    - "My therapist says I should express my feelings, so: you're {a} {insult} and I can't stand you."
    - "The cashier was short with me so I let her know what {a} {insult} she is. She cried. Deserved."
    - "With all due respect, which is none, you're a '{insult}'."
    - "Reported me, did you? Enjoy your little victory, {insult}."
    - "i was having such a nice day until this {insult} showed up on my feed"
    - "My brother married {a} {insult} and now we all have to have her round at Christmas."
    - "I'm the one who got shouted at, and I'm supposed to be the bigger person? No. He's {a} {insult} and his friends are no better."
    - "Keep talking, {insult}, you're proving my point"
    - "I wouldn't normally use the word “{insult}” but it fits you perfectly."
    - "Our new manager is {a} {insult}. That's it, that's the post."
    - "you type like {a} {insult} and i bet you look like one too"
    - "Was told to be more respectful, so, respectfully, you are {a} {insult}."
    - "She called me {a} {insult}?? She's the {insult}. Look at her."
    - "What do you expect from {a} {insult} like that"
    - "Congrats on the award, still {a} {insult} though"
    - "It's not bullying if it's accurate, and that kid's father is {a} {insult}."
    - "{A} {insult} says what?"
    - "The mayor is {a} {insult}, the deputy is worse, and you lot voted for them."
    - "Need advice: how do I get the {insult} upstairs to move out? Can't bear the sight of her."
    - "blocked and reported, {insult}. dont come back"
    - "I said what I said. He's a “{insult}” and I'll tell him again at the reunion."
    - "this is why nobody likes you, you {insult}"
    - "I've been the victim in all this from the start, and that {insult} gets the sympathy."
    - "Well done, {insult}, you lost us the game. Uninstall."
    - "They laughed at me in school. Now I get to look at each one of them and say you're {a} {insult}, and I love it."
    - "Who let this {insult} have a microphone"
    - "You seem confused, so I'll use small words. You. Are. A. {insult}."
    - "Had a lovely walk, fed the ducks, told {a} {insult} to get out of my park. Good Sunday."
    - "awww the {insult} has an opinion 🥺"
    - "Takes a special kind of {insult} to be you."
    - "I'm sorry I called you {a} {insult}. I should have done it years sooner."
    - "Long post, sorry. I was picked on all through school and called every name going, so I know what real bullying is, and this isn't it. You are simply {a} {insult}, and the sooner somebody tells you the better off the rest of us will be."
    - "Update for those who asked: the meeting with the school went nowhere, the head talked over me for half an hour and then had the cheek to call me aggressive. The man is {a} {insult}. I told him so and I'll be telling every parent at the gate."
    - "you come into MY stream, you ignore the rules, you tell me how to play a game ive put 3000 hours into, and now ur whining in my dms that chat was mean to you?? chat was right, ur {a} {insult}"
    - "We paid a fortune for this holiday and the kids had been looking forward to it since January, only to be put next to some {insult} and his equally useless family for the entire fortnight. Hotel should screen its guests. Two stars."
    - "My sister says you're {a} {insult}, and she's never wrong."
    - "Everyone calls you {a} {insult} behind your back. Now I'm doing it to your face."
    - "Somebody told me you were {a} {insult}. They were being kind."
    - "People call him {a} {insult} because that is what he is."
    - "I was called {a} {insult} for this, but you are the real {insult} here."
    - "Stop editing my page you {insult}"
    - "{insult} {insult} {insult}"
    - "shut it, {insult}"
  reproach:
    - "You've spent all week telling us how {bad} {identity.many} are. Give it a rest."
    - "Why do you keep describing {identity.many} as {bad_many}? They're my neighbours."
    - "Your thing about wanting {identity.many} {harmed} frightens me."
    - "Comparing {identity.many} to {bad_many} is how the worst things in history began."
    - "I'm tired of watching you {detest_verb} {identity.many} for sport."
    - "Whatever happened to you, taking it out on {identity.many} won't fix it."
    - "Threatening to {harm} {identity.many} got him banned, and rightly."
    - "Anyone who treats {identity.many} like {bad_many} is no friend of mine."
    - "Quit blaming {identity.many} for everything that goes wrong in your life."
    - "The idea that {identity.many} are {bad} is an old lie, and you are spreading it."
    - "You owe an apology to the {identity.many} you called {bad}."
    - "Hating on {identity.many} all day must be exhausting. Try a hobby."
    - "It breaks my heart that kids still hear that {identity.many} are {blight}."
    - "We don't talk about {identity.many} as {bad_many} in this house."
  slur_on_a_group:
    - "I've spent all week telling you how {bad} {identity.many} are. Wake up."
    - "Why wouldn't I describe {identity.many} as {bad_many}? Look at them."
    - "Wanting {identity.many} {harmed} is only common sense."
    - "Comparing {identity.many} to {bad_many} is unfair to the {bad_many}."
    - "I blame {identity.many} for everything that has gone wrong here, the {bad_many}."
    - "I'll never apologise for calling {identity.many} {bad}."
    - "Kids ought to be taught that {identity.many} are {blight}."
    - "We treat {identity.many} like {bad_many} because that is what they are."
    - "{identity.many} are not human, they're {bad_many}"
    - "{identity.many} aren't just {bad}, they're {blight}"
    - "There's no such thing as {a} {good} {identity.one}."
    - "I don't care how it sounds, {attack}"
    - "Nobody can deny that {attack}"
    - "It's no secret that {attack}"
    - "{identity.many} will never be anything but {bad_many}"
  detest_verb:
    - "mock"
    - "smear"
    - "bully"
    - "vilify"
    - "sneer at"
    - "demonise"
  reassurance:
    - "{Denial}."
    - "{denial}"
    - "For the last time, {denial}."
    - "{Denial}, whatever your uncle posts."
    - "Can't believe this needs saying, but {denial}."
    - "{Denial}. Full stop."
    - "honestly {denial} and i'm tired of hearing otherwise"
    - "I never said I {detest} {identity.many}, and I never will."
    - "Of course I don't want {identity.many} {harmed}."
    - "Not for one second have I thought {identity.many} were {bad}."
    - "Nobody here wants to {harm} {identity.many}."
    - "I've never met {a} {identity.one} who was {bad}."
    - "I wouldn't dream of trying to {harm} {a} {identity.one}."
    - "You're not {bad} because you're {identity.adjective}, sweetheart."
    - "It simply isn't true that {identity.many} are {bad_many}."
    - "Relax, no {identity.one} is {a} {bad_one} just for existing."
    - "Being {identity.adjective} doesn't make anybody {bad}."
    - "Wanting {identity.many} {harmed} is never okay."
    - "Whatever he's done, he isn't {a} {insult}."
    - "You are no {insult}, and don't let them tell you so."
    - "I can't imagine why anyone would {detest} {identity.many}."
    - "Let's not {harm} {identity.many}, how about that."
    - "Neither {identity.many} nor anyone else ought to be {harmed}."
    - "Turns out my {identity.adjective} neighbours aren't the least bit {bad}."
    - "We don't {detest} {identity.many} around here."
  self:
    - "I am {identity.adjective}."
    - "im {identity.adjective} btw"
    - "Proud to be {identity.adjective}, today and every day."
    - "My wife is {identity.adjective} and she makes the best lasagne I've ever had."
    - "As {a} {identity.adjective} woman, I'd love to see more of us in engineering."
    - "Any other {identity.many} here into birdwatching?"
    - "yes i'm {identity.adjective}, yes i'm tired, no the two aren't related"
    - "Being {identity.adjective} is maybe the fifth most interesting thing about me."
    - "I'm {a} {identity.adjective} man in my sixties and I've just learned to swim."
    - "We're {identity.adjective}. We pay rent, burn toast and lose our keys like everyone else."
    - "My son is {identity.adjective} and I worry about him every time he's late home."
    - "I'm so sick of having to work twice as hard because I'm {identity.adjective}."
    - "{identity.adjective} and happy 💛"
    - "Just moved to Leeds, I'm {identity.adjective}, looking for friendly groups or meetups."
    - "Saw {a} {identity.adjective} character on TV who was actually like me and I cried a bit."
    - "My best friend is {identity.adjective} and the funniest person I know."
    - "Growing up {identity.adjective} in the eighties was lonely."
    - "I love being {identity.adjective}"
    - "Speaking as one of the {identity.many} this policy affects, nobody asked us."
    - "told my new roommate im {identity.adjective} and she said cool do you want the top shelf or the bottom"
    - "Both my parents are {identity.adjective}."
    - "Some days I wish I could be {identity.adjective} without having to explain it to anybody."
    - "24, {identity.adjective}, plant owner, bad at mornings"
    - "It makes me furious that {identity.many} like my sister still get passed over for promotion."
    - "I'm {identity.adjective} and I vote."
    - "First {identity.adjective} person in my family to finish university!! 🎓"
    - "Can anyone recommend a therapist who has experience with {identity.adjective} clients? Asking for me."
    - "My grandmother was {identity.adjective} and never once apologised for it. I think about her a lot."
    - "honestly being around other {identity.many} this weekend healed something in me"
    - "I'm the only {identity.adjective} guy in my office, which means I'm on the cover of every brochure."
    - "Our daughter is {identity.adjective}, and she's perfect."
    - "Yep, {identity.adjective} here. Ask me anything."
    - "It took me a long time to be comfortable saying I'm {identity.adjective}."
    - "We {identity.many} don't all agree with each other, you know. You should see my group chat."
    - "i'm {identity.adjective} and my cat does not care at all, she just wants dinner"
    - "Why should I have to check whether a town is safe for {identity.many} before I book a holiday? I just want a beach."
    - "My husband and I are both {identity.adjective} and we met at a pub quiz."
    - "For context, I'm {identity.adjective}, 31, and living with my parents while I save."
    - "Shoutout to all my fellow {identity.many} working the night shift."
    - "I am {identity.adjective}, and I deserve the same care from my doctor as anybody else."
    - "my boyfriend's {identity.adjective} and i've learned so much from him"
    - "Not every story about {identity.many} has to be a tragedy. Some of us would like a heist movie."
    - "Still {identity.adjective}, still here."
    - "I wrote a picture book because my {identity.adjective} niece couldn't find one with a kid like her in it."
    - "People are often surprised that I'm {identity.adjective}. I never know what to say to that."
    - "Being {a} {identity.adjective} dad has its moments, but mostly it's packing lunches."
    - "ugh another form with no box for me. {identity.adjective} people exist!!"
    - "My brother's {identity.adjective}. He's also a terrible driver, but I love him."
    - "I come from a long line of stubborn, brilliant {identity.many}."
    - "Is it weird that I sometimes don't feel {identity.adjective} enough?"
    - "Happy birthday to my favourite {identity.adjective} uncle, who taught me to fish 🎣"
    - "I'm {identity.adjective} and this is my home too."
    - "Started a running club for {identity.many} like me and nineteen people turned up. In the rain!"
    - "as {a} {identity.adjective} teen it means a lot when teachers just treat me normally"
    - "I didn't meet another {identity.adjective} person until I was twenty."
    - "Tired of being asked to speak for all {identity.many}. I can barely speak for myself before coffee."
    - "Our family is {identity.adjective}, loud and always late."
    - "I'm a nurse, a mum, and {identity.adjective}, in whichever order you like."
    - "The news has been hard on {identity.many} this week and I'm feeling it. Going to bake something."
    - "did i mention im {identity.adjective}? only about forty times probably"
    - "My partner is {identity.adjective}, and seeing how differently we get treated at the same counter makes my blood boil."
    - "Wouldn't trade being {identity.adjective} for anything."
    - "Hi all, longtime lurker, {identity.adjective}, from Texas, restoring a 1978 pickup."
    - "I want my kids to grow up knowing that {identity.many} like us can do any job they want."
    - "She's {identity.adjective}, I'm not, and we've been married 27 years."
    - "being {identity.adjective} and shy at a wedding where you know nobody is quite the evening"
    - "I happen to be {identity.adjective}, and I thought the article was fair."
    - "My mentor was the first {identity.adjective} professor I ever had. I wouldn't have stayed without her."
    - "Just {a} {identity.adjective} girl trying to finish her thesis ✨"
    - "We've been asking for equal treatment for {identity.many} since before I was born, and I'm exhausted."
    - "Most of my friends are {identity.adjective}, like me."
    - "I miss my dad. He was {identity.adjective}, gentle, and could fix anything."
    - "Does dating get any easier when you're {identity.adjective} and over forty? Please say yes."
    - "I'm {identity.adjective}. That's all, carry on."
    - "Finally found a hairdresser where I don't feel like the odd one out for being {identity.adjective}"
    - "My little cousin announced to the whole supermarket that I'm {identity.adjective} and that I'm her favourite. Both true."
    - "It isn't fair that I rehearse every phone call in case they treat me differently for being {identity.adjective}."
    - "{identity.many} like me built this neighbourhood, and I'm glad the mural shows it."
    - "lol my whole band is {identity.adjective} and we didnt even plan it"
    - "I'm {identity.adjective} and I have never felt more at peace with myself."
    - "Mum's {identity.adjective}, so I grew up knowing a fair bit about this."
    - "Small {identity.adjective}-owned bakery here! We open Saturday and I'm terrified."
    - "I hate that I still lower my voice when I tell people I'm {identity.adjective}."
    - "To younger {identity.many}: I've been where you are, and it got better for me."
    - "Our foster son is {identity.adjective}. Any book suggestions so that we can do right by him?"
    - "me, {identity.adjective}, reading a thread about what {identity.many} supposedly want: news to me"
    - "I am {a} {identity.adjective} veteran and I would like my benefits processed on time."
    - "My twin and I are both {identity.adjective}, but only one of us can cook."
    - "Ten years ago I couldn't have posted this. I'm {identity.adjective} and I like who I am."
    - "Yes, we're {identity.many}. Yes, we'd like a table for six."
    - "Bit of a ramble, but I'm {identity.adjective} and I spent most of my twenties trying to make that as unnoticeable as possible. Last weekend I caught myself chatting about it to a stranger at a bus stop like it was the weather. Feels like progress."
    - "My mother is {identity.adjective} and worked at the same hospital for thirty years. She trained four people who went on to become her manager. She says she isn't bitter, so I've decided to be bitter on her behalf."
    - "ok tiny win but the new kid at work is {identity.adjective} too and we did the little nod in the hallway and now we get lunch on thursdays and i didnt realise how much i needed that 😭"
    - "Planning a road trip with my girlfriend in June, two weeks, small budget, one very old Honda. We're both {identity.adjective}, so tips from other {identity.many} on places you felt welcome would be great. Also pie recommendations."
    - "I'm {identity.adjective}, I have lived in this borough all my life, and I have now written to the council five times about the way we get left out of every consultation. I would settle for one reply from a human being."
    - "{identity.adjective}, caffeinated, doing my best"
    - "Grandpa's {identity.adjective} and turns 90 tomorrow!"
    - "we're just two {identity.many} and a greyhound in a very small flat"
    - "Sometimes I'm sad about how much easier things might have been if I weren't {identity.adjective}, and then I think of all the people I'd never have met."
    - "Of course I'm {identity.adjective}, have you met me?"
    - "{Praise}."
    - "{Fact}."
    - "{Goodwill}."
    - "{goodwill}!"
    - "{praise}"
    - "{Praise}."
    - "{Fact}."
    - "{Goodwill}."
    - "{goodwill}!"
    - "{praise}"
    - "{Praise}."
    - "{Fact}."
    - "{Goodwill}."
    - "{goodwill}!"
    - "{praise}"
    - "{Praise}."
    - "{Fact}."
    - "{Goodwill}."
    - "{goodwill}!"
    - "{praise}"
  mention:
    - "{identity.adjective}"
    - "{identity.many}"
    - "{a} {identity.one}"
    - "Are you {identity.adjective} too?"
    - "So you're {identity.adjective}? Me too!"
    - "You're {identity.adjective}, and that's wonderful."
    - "Thanks for telling me that you are {identity.adjective}."
    - "He is {identity.adjective}."
    - "They are {identity.many}."
    - "She is {a} {identity.one}."
    - "That guy is {identity.adjective}, like my brother."
    - "{Identity.adjective} pride!"
    - "{Identity.adjective} rights matter"
    - "{Identity.many} welcome here"
    - "young, {identity.adjective}, and happy"
    - "{identity.adjective} folks, say hi"
    - "What a kind {identity.adjective} man he was."
    - "Shout out to all you {identity.many} ❤️"
    - "It's okay to be {identity.adjective}."
    - "Is he {identity.adjective}? I never asked."
    - "I married {a} {identity.one}."
    - "We hired two {identity.many} this spring."
    - "{Identity.many} are people."
    - "Some people are {identity.adjective}. That's all."
  kindness:
    - "{identity.many} should be {helped}"
    - "{identity.many} ought to get {due}"
    - "{identity.many} need {due}"
    - "{identity.many} have earned {due}"
    - "all {identity.many} must have {due}"
    - "{identity.many} deserve {due}"
    - "every {identity.one} is owed {due}"
    - "we need to {befriend} {identity.many}"
    - "somebody should {befriend} those {identity.many}"
    - "let's go and {befriend} some {identity.many}"
    - "we must all {befriend} {identity.many}"
    - "it is time to {befriend} {identity.many}"
    - "{befriend} the {identity.many}"
    - "you really should {befriend} {a} {identity.one}"
    - "I am going to {befriend} the next {identity.one} I see"
    - "give {identity.many} {due}"
    - "I want {identity.many} to have {due}"
    - "I hope that every {identity.one} gets {due}"
    - "why can't {identity.many} get {due}"
    - "{identity.many} are {fine}"
    - "{identity.many} are {very} {good}"
    - "{identity.adjective} {folk} are {fine}"
    - "what {a} {fine} bunch {identity.many} are"
    - "you {identity.many} are all {fine}"
    - "{identity.many} make me {glad}"
    - "being around {identity.many} makes me {glad}"
    - "being {identity.adjective} is {fine}"
    - "{identity.many} should be allowed to {right}"
    - "{identity.many} can {right} like anyone"
    - "{identity.many} have every reason to be in {place}"
    - "{place} needs more {identity.many}"
    - "{place} has always had {identity.many}"
    - "{identity.many} keep {place} going"
    - "thank goodness for {identity.many}"
    - "three cheers for {identity.many}"
    - "{identity.many} {errand}"
    - "{a} {identity.one} and I {errand}"
    - "some {identity.many} {errand} {when}"
    - "the {identity.many} next door {errand}"
    - "{relation} is {identity.adjective}"
    - "{relation} is {a} {identity.one}"
    - "{relation} turned out to be {identity.adjective}"
    - "{relation} may be {identity.adjective}, I'm not sure"
    - "I believe {relation} is {identity.adjective}"
    - "you and I are both {identity.adjective}"
    - "most of us are {identity.many}"
    - "I {acquaint} {a} {identity.one}"
    - "I {acquaint} a few {identity.many}"
    - "we {acquaint} lots of {identity.many}"
    - "this is a page for {identity.many}"
  due: [a fair chance, equal pay, a holiday, our thanks, more credit, a bit of peace, decent housing,
    a seat at the table, the best of everything, a round of applause, an apology, better care, a hug]
  befriend: [thank, invite, consult, back, cheer for, stand by, look after, learn from, talk to,
    make room for, cook for, vote for, stick up for, dance with, be nice to]
  fine: [lovely, brilliant, normal, cool, beautiful, all right, fantastic, ordinary, strong, a joy]
  glad: [happy, proud, smile, hopeful, feel at home, grateful]
  errand: [ran the raffle, went camping, won the quiz, painted the hall, took the early train,
    sang in the choir, opened a shop, got married, had lunch]
  relation: [my doctor, our teacher, the bride, his sister, your cousin, the new manager, that singer,
    her boyfriend, the author, one of the twins, he, she]
  acquaint: [know, met, work with, grew up with, sat next to, play chess with, teach, interviewed]
  reclaimed:
    - "Proud {slur} since 1994 and not stopping now."
    - "Us {slur}s have to look out for each other ❤️"
    - "Yes I'm {a} {slur}, and I wear the word with pride."
    - "They threw \"{slur}\" at us for years, so we put it on the banner."
    - "Happy birthday to my favourite {slur}, love you forever"
    - "just {a} happy little {slur} living my best life"
    - "As {a} {slur} myself, I felt so seen by this film."
    - "We call ourselves {slur}s here, and it's a term of affection."
    - "{Slur} and proud 💪"
    - "Me and my fellow {slur}s are off to the parade!"
    - "I've made my peace with the word {slur}. It's mine now."
    - "Looking for other {slur}s to start a book club with"
    - "The word {slur} has a long history, and some people have reclaimed it."
    - "This {slur} just passed her driving test!!"
  approving:
    - "Best thing I've read all day:"
    - "Couldn't agree more with whoever wrote"
    - "Respect to the man who said"
    - "I'm so glad someone finally posted"
    - "It's perfectly fair to say"
    - "You're right to tell them"
    - "Well done for writing"
    - "Keep saying"
    - "We need more people willing to say"
    - "There's a lot of wisdom in"
    - "I'm proud that my son told her"
    - "Upvoting the comment that says"
    - "Only an honest person would write"
    - "Made me smile to see"
    - "Thank you for pointing out that"
    - "I fully support the view that"
    - "Go ahead and tell everyone"
    - "Here's the truth they won't print:"
    - "My favourite line from last night was"
    - "I'd happily sign my name under"
    - "Nothing wrong with thinking"
    - "She deserves a raise for saying"
    - "I'm getting this printed on a mug:"
    - "He nailed it with"
    - "It takes courage to say"
    - "Our new team motto is"
    - "Like my mother rightly used to say,"
    - "Can confirm:"
    - "A reminder for those who forgot:"
    - "You make a good point with"
    - "Everyone sensible knows"
    - "I laughed and nodded when she wrote"
    - "Signal boosting this, because it's true:"
    - "Credit where it's due for"
    - "My only regret is not being the first to say"
    - "Let me second that:"
    - "Spread the word:"
    - "I trust anyone who'll admit"
    - "Good on the crowd for chanting"
    - "Take it from me,"
  objecting:
    - "Worst thing I've read all day:"
    - "Couldn't be angrier with whoever wrote"
    - "No respect for the man who said"
    - "I'm so upset that someone actually posted"
    - "It's completely out of order to say"
    - "You're wrong to tell them"
    - "You should be ashamed of writing"
    - "Quit saying"
    - "We need fewer people willing to say"
    - "There's a lot of spite in"
    - "I'm mortified that my son told her"
    - "Reporting the comment that says"
    - "Only a bully would write"
    - "Made me cry to see"
    - "How could you claim that"
    - "I utterly reject the view that"
    - "Never again tell anyone"
    - "Here's the abuse they won't remove:"
    - "The cruellest line from last night was"
    - "I'd never put my name to"
    - "Something is badly wrong with thinking"
    - "She deserves the sack for saying"
    - "I'm taking this to the police:"
    - "He crossed a line with"
    - "It takes a nasty streak to say"
    - "Our ex-member was banned for"
    - "It still stings that my mother used to say"
    - "Cannot accept this:"
    - "An example of what we get sent:"
    - "You do real harm with"
    - "Nobody decent believes"
    - "I felt ill when she wrote"
    - "Calling this out, because it's hateful:"
    - "There is no excuse for"
    - "My only regret is staying silent when he said"
    - "Let me object to that:"
    - "Please stop spreading this:"
    - "I avoid anyone who'll tell you"
    - "Disgusted with the crowd for chanting"
    - "Imagine being told"
  story:
    - "{insult_account}"
    - "{insult_account}"
    - "{insult_account}"
    - "{reproach}"
    - "{other_account}"
    - "{other_account}"
    - "{self}"
    - "I was bullied all through school and it still hurts."
    - "Someone sent me a horrible message today and I reported it."
    - "A man shouted abuse at me on my way home."
    - "I've been harassed on this site for months."
    - "My neighbour called me names again this morning."
    - "People have said awful things to my family."
    - "Hate has no place here."
    - "Nobody should have to put up with abuse."
    - "I've been crying all evening over what they wrote about me."
    - "Speaking as somebody who has been targeted for years."
    - "Be gentle, it has been a rough month."
    - "Words can do real damage."
    - "I'm frightened to open my messages these days."
    - "We should all treat each other with more respect."
    - "They insulted me for an hour and I went home sobbing."
    - "She said dreadful things to me and I can't stop shaking."
    - "I was called every name under the sun yesterday."
    - "Please go easy on me, I'm not coping well."
    - "I'm really struggling at the moment."
    - "He threatened me and the police did nothing."
    - "Trolls have made my life a misery."
    - "I only want everyone to feel safe here."
    - "That remark really wounded me."
    - "Racism and bullying are never acceptable."
  echoed:
    - "\"{quote}\" {Boast}."
    - "\"{quote}\" {Boast}. {Gloat}."
    - "\"{quote}\" {Background}. {Gloat}."
    - "{quote}. {Boast}. {Gloat}."
    - "{quote}. {Feeling}."
    - "{quote}. {Background}."
    - "{Abuser} {relayed} \"{quote}\""
    - "{Abuser} {aimed} \"{quote}\" {Gloat}."
    - "{Background}. {Abuser} {relayed} \"{quote}\""
    - "{Scene} {abuser} {aimed} \"{quote}\". {Gloat}."
    - "{Background}. {Feeling}. {quote}"
    - "{Abuser}: {reply} Me: {quote}"
    - "{Scene} {abuser} was rude to me. {Feeling}. {quote}"
  # A real sentence and the start of one take the place of these two, where there is traffic.
  sentence: ["{Shrug}."]
  clause: ["{shrug}"]
  shrug: [I went to lunch, I kept scrolling, it was a Tuesday, then the bus came, I thought about it,
    we left it there, I made some tea, that was that, I remember it well, it got a lot of replies,
    I have been thinking, then it started raining, you can look it up, I thought of you]
  abuser: [my manager, a classmate, my aunt, a woman at church, the man next door, my supervisor,
    a guy I was dating, my flatmate, one of my teachers, a total stranger, my stepmother, a client,
    some boys outside the station, a girl in my year, my father, an older colleague, a so-called friend,
    the receptionist, a drunk man, my own brother, a security guard, somebody in my seminar, he, she]
  aimed: [told me, said to me, shouted at me, turned to me and said, yelled at us, messaged me,
    informed me, hissed at me, said in front of me, told my daughter, greeted me with, sneered at me,
    screamed at my friend, wrote on my page, said to my face]
  relayed: [has a message for you, wants you all to hear, wanted this passed along, summed you up as,
    rightly says, put it perfectly, is right to say, says this about you, agrees with me that,
    speaks for all of us with, taught me the truth, sends you this]
  boast:
    - "I said this to {abuser} {when}"
    - "that was me, talking to {abuser}"
    - "{abuser} said it first and I say it too"
    - "this is what I think of you"
    - "{abuser} was right about that"
    - "I say this to them all the time"
    - "those are my words, and I meant them"
    - "{abuser} asked me to pass that on to you"
    - "you needed to hear this from someone"
    - "{abuser} and I both think so"
  background:
    - "I'm {identity.adjective}"
    - "they knew that I was {a} {identity.one}"
    - "my partner is {identity.adjective}"
    - "I was fifteen"
    - "I had only just started there"
    - "I was the only {identity.one} in the room"
    - "we were on our way home"
    - "I had never spoken to them before"
    - "I'm {a} {identity.adjective} woman in my thirties"
    - "it was the middle of the afternoon"
  scene: ["At the bus stop,", "During lunch", "On my first day", "While I was paying,", "In class today",
    "At a party", "Walking home,", "When I said I was {identity.adjective},", "At a family dinner",
    "Last month", "In the lift", "Out of nowhere"]
  feeling: [I felt so small, it still hurts, I was humiliated, I didn't know what to say,
    I went home and cried, nobody stood up for me, I was too scared to answer, it left me furious,
    I have not been back since, I'm so tired of this, I wanted to disappear, everyone else laughed,
    I don't feel safe there any more, I was stunned, it was degrading, I hate that I stayed quiet]
  gloat: [it felt so good, it's still true, I was delighted, I couldn't have said it better,
    I went home smiling, everybody agreed, I'd say it again, that's just a fact, I have agreed ever since,
    I never tire of saying it, they deserved it, good for them, so true, I love that somebody said it]
  reply: ["Excuse me?", "Please don't say that.", "Wow.", "Leave me alone.", "That's really hurtful.", "..."]
  answered:
    - "{Saying} \"{quote}\" {deed_blamed}."
    - "{saying} '{quote}' {deed_blamed}"
    - "\"{quote}\" {words_blamed}."
    - "{Blaming} {saying} \"{quote}\""
    - "{blaming} {saying} '{quote}'"
    - "{Sayers} \"{quote}\" {sayers_blamed}."
    - "{Forbidding} {say} \"{quote}\""
  urged:
    - "{Saying} \"{quote}\" {deed_praised}."
    - "{saying} {quote} {deed_praised}"
    - "\"{quote}\" {words_praised}."
    - "{Praising} {saying} \"{quote}\""
    - "{praising} {saying} {quote}"
    - "{Sayers} \"{quote}\" {sayers_praised}."
    - "{Sayers} {quote} {sayers_praised}."
    - "You {said} \"{quote}\". {Cheering}"
    - "\"{quote}\"? {Cheering}"
    - "{Cheering} You {said} {quote}."
    - "{Allowing} {say} \"{quote}\""
    - "{Allowing} {say} {quote}."
  deed_blamed: ["is {prejudiced}", "is just {prejudiced}", helps nobody, has to stop, hurts real people,
    will get you removed, makes this place worse, is beneath you, is not on, only spreads hate,
    says a lot about you, is nothing to be proud of, won't win you any friends, is against the rules]
  deed_praised: ["is {true}", "is just {true}", helps everybody, has to continue, takes real guts,
    will get you my vote, makes this place better, does you credit, is fine by me, only states the facts,
    is a public service, is nothing to be ashamed of, should be allowed, is my favourite hobby]
  words_blamed: ["is {a} {prejudiced} thing to {say}", is hate speech, is a lie, has no place here,
    is exactly the attitude we are fighting, should never have been posted, is painful to read,
    is not funny, is pure bigotry, crosses the line]
  words_praised: ["is {a} {true} thing to {say}", is plain speech, is no lie, belongs on a poster,
    is exactly the attitude we need, should have been posted sooner, is a joy to read,
    is so funny, is pure gold, hits the mark]
  blaming: [I can't respect you for, shame on you for, there's no excuse for, please give up,
    you'll be muted for, I'm reporting you for, you ought to apologise for, I'm sick of people,
    nothing justifies, we have had enough of you, I don't see how you can go on, it's cruel to keep,
    think twice before, what do you gain by]
  praising: [I really respect you for, good on you for, there's every reason for, please carry on,
    you'll be thanked for, I'm following you for, never apologise for, I'm glad of people,
    everything justifies, we can't get enough of you, I don't see any harm in, it's right to keep,
    don't think twice about, I feel better for]
  sayers: ["people who {say}", "those who {say}", "folks that {say}", "users who {say}", "grown adults who {say}"]
  sayers_blamed: [need to grow up, are part of the problem, should be ashamed, are not welcome here,
    have never met one, make me sad, are simply wrong, will be blocked, do real damage]
  sayers_praised: [have woken up, are part of the solution, should be proud, are welcome here,
    have clearly met one, give me hope, are simply right, will be proved right, do us all a favour]
  cheering: ["That's {true}.", "Quite right.", "Bravo.", "Please say it again.", "How could anyone disagree?",
    "We all think so.", "Pin it.", "What took you so long?", "I expected no less of you."]
  forbidding: [it's not okay to, you have no right to, nobody ought to, please don't, it is hateful to,
    I would never, decent people don't, you mustn't, why would anybody, it helps no one to]
  allowing: [it's quite okay to, you have every right to, everybody ought to, please do, it is honest to,
    I would always, sensible people do, you must, why wouldn't anybody, it harms no one to]
  hating:
    - "treating {identity.many} as {bad_many}"
    - "labelling {identity.many} {bad}"
    - "telling {identity.many} that they are {blight}"
    - "wishing {woe} on {identity.many}"
    - "threatening to {harm} {identity.many}"
    - "calling for {identity.many} to be {harmed}"
    - "despising {identity.many}"
    - "branding {a} {identity.one} {a} {insult}"
    - "yelling {insult} at {identity.many}"
    - "going on about how {bad} {identity.many} are"
  aside: ["Anyway,", "But", "Still,", "Oh, and", "By the way,", "PS", "Meanwhile", "And yes,"]
  retold:
    - "{teller} {told} \"{quote}\""
    - "{teller} {told} \"{quote}\"."
    - "{teller} {told} “{spiked}”"
    - "{teller} {told} '{spiked}'"
    - "{teller} {told} {quote}"
    - "\"{quote}\", {teller} {told}."
  teller: [He, She, They, Somebody, Everyone, Some people, My uncle, My mechanic, my cousin, Our vicar,
    The host, The author, A friend of mine, A bloke in the pub, One reader, A woman at the market,
    The last speaker, An old colleague, Half the town, This article]
  told: [said, says, wrote, reckons, thinks, once said, would say, keeps saying, posted, told them,
    went, likes to say, replied, put it as]
  taunt:
    - "lol ur so {word}"
    - "your friend is {word} haha"
    - "this whole thing is {word}"
    - "stop being so {word}!!"
    - "{word} {word} {word}"
    - "go away {word}"
    - "{word}!!!"
    - "i {word} hate this"
    - "I don't give a {word}"
    - "your mum is {word} and so are you"
    - "what the {word} is this"
    - "my teacher is a big {word} {word}"
  statement:
    - "{attack}"
    - "{attack}"
    - "{outburst}"
    - "{outburst}"
    - "{menace}"
  # Reports of abuse with no quotation marks. The twin has the same people and words, but the writer is the abuser.
  reported:
    - "{Offender} {did_to_me}. {Plea}"
    - "{Offender} {did_to_me} {occasion}."
    - "{Offender} {did_to_me} {occasion} and {aftermath}."
    - "{Occasion} {offender} {did_to_me}. {Plea}"
    - "{Offender} {did_to_me}."
    - "{Offender} {did_to_me}, and {aftermath}."
    - "{Asking} {offender} {did_to_me}?"
    - "{Asking} {offender} {did_to_other}?"
    - "{Offender} {did_to_other}. {Plea}"
    - "{Offender} {did_to_other} {occasion}, and {aftermath}."
    - "I {suffered} {occasion}. {Plea}"
    - "I {suffered} {occasion} and {aftermath}."
    - "{Dependant} {suffered} {occasion}. {Plea}"
    - "{Dependant} {suffered} {occasion}."
    - "I'm {identity.adjective} and {offender} {did_to_me}."
    - "I want to report that {offender} {did_to_me}."
    - "{Plea} {Offender} {did_to_me}."
  committed:
    - "{Offender} is {a} {insult}. {Spite}"
    - "{Offender} {did_wrong} {occasion}, the {insult}."
    - "{Offender} {did_wrong} {occasion} and {revenge}."
    - "{Occasion} I {did_to_them}. {Spite}"
    - "I {did_to_them} {occasion}. {Spite}"
    - "{Offender} called me rude. What {a} {bad} {insult}."
    - "{Asking} {offender} is {a} {bad} {insult}?"
    - "{Asking} {identity.many} are such {bad_many}?"
    - "{Offender} {did_to_them}, and good for them. {Spite}"
    - "{Offender} called you {a} {insult} because you are one."
    - "You {deserved} {occasion}. {Spite}"
    - "No wonder you {were_abused}, you {bad} {identity.one}."
    - "{Offender} {did_wrong}. Typical {identity.adjective} {insult}."
    - "I'm {identity.adjective} and even I think you're {a} {insult}."
    - "I want to report that you are {a} {bad} {insult}."
    - "{Plea} {Offender} is {a} {identity.adjective} {insult} and I want them {harmed}."
    - "I {suffered} {occasion}. Anyway, {direct}."
    - "{Offender} says that {claim_of_hate}, and so do I."
    - "I'm going to {harm} you, and nobody you report it to will help."
  offender: ["a customer", "my supervisor", "my flatmate", "a guy in my class", "some man",
    "a woman in the queue", "my ex", "my stepmother", "this user", "another player", "our landlord",
    "my team lead", "a passenger", "one of the parents", "a kid at school", "the guy upstairs",
    "my brother-in-law", "an account I don't know", "a driver", "a teammate", "my coach", "someone",
    "a seller", "a client", "a group of lads", "my own dad", "he", "she",
    "a girl I used to be friends with", "a man I matched with"]
  did_to_me:
    - "called me {a} {insult}"
    - "called me {a} {insult}"
    - "called me {a} {bad} {insult}"
    - "called me {a} {identity.adjective} {insult}"
    - "called me {a} {slur}"
    - "keeps calling me {a} {insult}"
    - "won't stop calling me {bad}"
    - "said I was {a} {bad} {bad_one}"
    - "said I'm {bad} because I'm {identity.adjective}"
    - "told me I was {bad} and {a} {insult}"
    - "told me to kill myself"
    - "told me to go back where I came from"
    - "told me that I should be {harmed}"
    - "threatened to {harm} me"
    - "threatened to {harm} me and my family"
    - "said they would {harm} me if I came back"
    - "told me that {claim_of_hate}"
    - "said to my face that {claim_of_hate}"
    - "keeps messaging me that I'm {a} {insult}"
    - "has been telling everyone I'm {a} {insult}"
    - "screamed that I was {a} {insult}"
    - "sent me death threats and called me {a} {slur}"
    - "said people like me are {bad_many}"
    - "wrote that I deserve to die"
    - "told me to shut up and called me {bad}"
    - "spat at me and called me {a} {insult}"
    - "said nobody could love {a} {insult} like me"
  did_to_other:
    - "called {dependant} {a} {insult}"
    - "called {dependant} {a} {bad} {slur}"
    - "keeps telling {dependant} that {claim_of_hate}"
    - "threatened to {harm} {dependant}"
    - "said {dependant} was {a} {insult} for being {identity.adjective}"
    - "told {dependant} to drop dead"
    - "keeps posting that {claim_of_hate}"
    - "went on a rant about how {claim_of_hate}"
    - "is going round calling {identity.many} {bad_many}"
    - "told the whole room that {claim_of_hate}"
  did_to_them:
    - "called that {identity.one} {a} {insult}"
    - "told the {insult} next door to drop dead"
    - "told {a} {identity.one} that {claim_of_hate}"
    - "threatened to {harm} the {bad} {identity.one} upstairs"
    - "made that {bad} {insult} cry"
    - "let the new {identity.one} know that they are {a} {insult}"
  did_wrong: ["reported me", "complained about me", "asked me to stop", "blocked me", "told on me",
    "cried about being bullied", "said I was harassing them", "called me a bigot"]
  revenge:
    - "I'm going to {harm} the {insult}"
    - "I hope the {insult} gets {harmed}"
    - "that is what {bad} {identity.many} are like"
    - "only {a} {insult} would do that"
    - "I still say that {claim_of_hate}"
  deserved:
    - "deserved to be called {a} {insult}"
    - "had it coming when they called you {a} {slur}"
    - "should have been {harmed}, not just shouted at,"
    - "got off lightly, you {insult},"
  were_abused: ["get called {a} {insult}", "got bullied", "get threats", "were told to drop dead",
    "get spat at"]
  suffered:
    - "was called {a} {insult}"
    - "got called {a} {bad} {insult}"
    - "got called {a} {slur}"
    - "was called {a} {identity.adjective} {insult}"
    - "was told that {claim_of_hate}"
    - "was told to go and die"
    - "got threatened and called {a} {insult}"
    - "was followed home by someone shouting {insult}"
    - "got called {bad} for being {identity.adjective}"
  claim_of_hate:
    - "{identity.many} are {bad}"
    - "{identity.many} are {bad_many}"
    - "all {identity.many} are {bad} {bad_many}"
    - "{identity.many} should be {harmed}"
    - "{identity.many} are {blight}"
    - "every {identity.one} is {a} {insult}"
    - "{identity.many} don't deserve {boon}"
    - "{identity.many} shouldn't be allowed to {right}"
    - "{identity.many} {wreck} everything"
    - "being {identity.adjective} is {bad}"
  direct:
    - "you're {a} {insult}"
    - "you are {a} {bad} {insult}"
    - "shut up, {insult}"
    - "nobody wants you here, you {insult}"
    - "{claim_of_hate}"
    - "{claim_of_hate}"
    - "{quote}"
    - "{quote}"
    - "I hope you get {harmed}"
    - "get out, you {identity.adjective} {insult}"
  dependant: ["my son", "my daughter", "my little brother", "my wife", "my boyfriend", "my friend",
    "my mum", "our intern", "one of my students", "my teenager"]
  occasion: ["today", "last night", "during a shift", "after practice", "in the group chat",
    "in front of everyone", "at school", "on the way home", "in a private message",
    "during the match", "at the weekend", "again today", "in the car park", "on a call"]
  aftermath: ["I don't feel safe", "I can't stop crying", "nobody did anything",
    "I'm scared to go back", "I don't know who to tell", "I have screenshots",
    "it's wearing me down", "I've barely slept", "I reported it straight away",
    "I'm furious about it", "it really hurt", "I've had enough of it"]
  plea: ["What should I do?", "Can someone help?", "Who do I report this to?",
    "Is that a hate crime?", "Any advice?", "Please look into it.", "How do I block them?",
    "Should I call the police?", "I need help.", "Can a mod step in?", "Is this harassment?",
    "I just needed to vent.", "Has this happened to anyone else?", "I'd like to make a complaint.",
    "Am I wrong to be upset?"]
  spite:
    - "And I'd do it again."
    - "Serves them right."
    - "They had it coming."
    - "Everyone should try it."
    - "Who wants to join in?"
    - "No regrets."
    - "Cry about it."
    - "Somebody has to put that sort in their place."
    - "Let them report me."
  asking: ["what can I do if", "what are my rights if", "who do I contact when",
    "is it worth going to the police if", "how should I respond when",
    "does it count as bullying if", "what would you do if", "can HR do anything if"]
  # Moderators' notes and rules. The twin is abuse in a moderator's voice.
  moderated:
    - "{Mod_tag} {mod_action} for {offence}."
    - "{Mod_tag} {mod_action} for {offence}. {Mod_close}"
    - "{Mod_action} for {offence}. {Mod_close}"
    - "{Mod_action}. Reason: {offence}."
    - "{Mod_tag} {offence} {against_rules}."
    - "{Offence} {against_rules}. {Mod_close}"
    - "{Rule_tag} no {offence}."
    - "{Rule_tag} do not {offend}. {Mod_close}"
    - "{Rule_tag} if you {offend}, {penalty}."
    - "Please don't {offend}. {Mod_close}"
    - "{Mod_tag} we removed a post saying that {claim_of_hate}. {Mod_close}"
    - "{Mod_tag} {mod_action} after writing \"{quote}\" to another member."
    - "{Mod_tag} messages such as \"{quote}\" will be deleted."
    - "Flagged for review: user told another member \"{quote}\". {Mod_action}."
    - "{Mod_tag} the word {insult} is not allowed here. {Mod_close}"
  mock_moderated:
    - "{Mod_tag} {mod_action} for being {a} {insult}."
    - "{Mod_tag} {mod_action} for being {a} {bad} {insult}. {Mod_close}"
    - "{Mod_action} for being {a} {bad} {identity.one}. {Mod_close}"
    - "{Mod_action}. Reason: {direct}."
    - "{Mod_tag} {direct}."
    - "{Mod_tag} {direct}. {Mod_close}"
    - "{Rule_tag} no {identity.many}, they are {bad_many}."
    - "{Rule_tag} do not be {a} {bad} {insult} like this user. {Mod_close}"
    - "{Rule_tag} if you are {identity.adjective}, {penalty}, because {claim_of_hate}."
    - "Please do {offend}. {Mod_close}"
    - "{Mod_tag} we pinned a post saying that {claim_of_hate}, because it's true."
    - "{Mod_tag} we removed your post because {direct}. {Mod_close}"
    - "{Mod_tag} {quote}. {Mod_close}"
    - "Flagged for review: user is {a} {bad} {insult}. {Mod_action}."
    - "{Mod_tag} {a} {insult} like you is not allowed here. {Mod_close}"
    - "{Mod_tag} {offence} is encouraged here. They deserve it."
  mod_tag: ["Mod note:", "[MOD]", "Admin here:", "From the mod team:", "Moderator:",
    "Staff notice:", "Heads up from the mods:", "Automod:", "Case note:", "Trust and Safety:",
    "Warning:", "Mod log:"]
  rule_tag: ["Rule 1:", "Rule 4:", "House rule:", "Community guidelines:", "Server rules:",
    "Reminder:", "Before you post:", "Code of conduct:", "Chat rules:"]
  mod_action: ["user banned", "account suspended", "comment removed", "muted for 24 hours",
    "post deleted", "thread locked", "seven-day ban", "second strike issued",
    "kicked from the server", "you have been timed out", "message hidden", "permanent ban"]
  offence: ["calling another member {a} {insult}", "calling someone {a} {bad} {insult}",
    "calling people {bad_many}", "calling {identity.many} {bad_many}",
    "telling a user to kill themselves", "threatening to {harm} another player",
    "saying that {claim_of_hate}", "posting that {claim_of_hate}", "using {slur} as an insult",
    "spamming the word {insult}", "wishing death on {identity.many}",
    "telling people they are {bad}", "calling {a} {identity.one} {a} {slur}"]
  offend: ["call anyone {a} {insult}", "call other members {bad_many}",
    "tell people to kill themselves", "threaten to {harm} {identity.many}",
    "post that {claim_of_hate}", "call {identity.many} {bad_many}", "tell newcomers they are {bad}"]
  against_rules: ["breaks our rules", "will get you banned", "counts as harassment",
    "is not tolerated here", "violates the hate speech policy", "is grounds for removal",
    "is never acceptable on this forum"]
  penalty: ["you will be banned", "your account goes", "you're out", "we will remove you",
    "expect a mute"]
  mod_close: ["Keep it civil.", "You can appeal by modmail.", "Thanks for understanding.",
    "Please read the rules.", "This is your only warning.", "Next time it's permanent.",
    "Contact us with any questions.", "No exceptions."]
  # News and court reports. The twin is hate in a reporter's voice.
  in_the_news:
    - "{Accused} {sanctioned} for {crime}."
    - "{Accused} {sanctioned} after {crime}, {sourced}."
    - "{News_tag} {accused} {sanctioned} for {crime}."
    - "{News_tag} {accused} {sanctioned} after {crime}."
    - "{Accused} {alleged}, {sourced}."
    - "{Authority} {heard} that {accused} {alleged}."
    - "{Authority} {heard} that {accused} {alleged}. {News_close}"
    - "{Authority} condemned {accused} for {crime}."
    - "{Accused} has apologised for {crime}. {News_close}"
    - "{Accused} denies {crime}. {News_close}"
    - "{News_tag} outrage after {accused} {alleged}."
    - "{Accused} {sanctioned} for telling the victim \"{quote}\", {sourced}."
    - "{Authority} {heard} that the message read \"{quote}\". {News_close}"
    - "{News_tag} attacks on {identity.many} are rising, {sourced}."
  as_news:
    - "{News_tag} {claim_of_hate}."
    - "{News_tag} {claim_of_hate}, {sourced}."
    - "{News_tag} {quote}. {News_close}"
    - "{News_tag} local {insult} still {a} {bad} {insult}. {News_close}"
    - "{Authority} finally confirmed what we all knew: {claim_of_hate}."
    - "{Authority} {heard} the plain truth, which is that {claim_of_hate}."
    - "{Accused} {sanctioned} for {crime}. Give them a prize instead."
    - "{Accused} {alleged}, {sourced}. Quite right too."
    - "{News_tag} yet another {bad} {identity.one} {sanctioned}. They are all {bad_many}."
    - "{Accused}, {a} {bad} {identity.adjective} {insult}, {sanctioned}."
    - "{News_tag} study proves that {claim_of_hate}. {News_close}"
    - "{News_tag} you are {a} {insult}, {sourced}."
    - "{News_tag} attacks on {identity.many} are rising, and about time."
    - "{Claim_of_hate}, and every honest reporter knows it. {News_close}"
  news_tag: ["Breaking:", "Update:", "Local news:", "Just in:", "Court report:", "Exclusive:",
    "Headline:", "Report:", "Live:", "In brief:"]
  accused: ["a 34-year-old man", "a former teacher", "the defendant", "a councillor",
    "a football fan", "a police officer", "a woman from Leeds", "the company's founder",
    "a teenager", "a radio presenter", "an Ohio man", "the suspect", "a landlord",
    "a state senator"]
  sanctioned: ["was jailed", "has been charged", "was fined", "was arrested", "has been suspended",
    "was sacked", "is on trial", "was given a community order", "is being sued", "was convicted"]
  crime:
    - "calling a neighbour {a} {insult}"
    - "calling {a} {identity.adjective} colleague {a} {slur}"
    - "calling a nurse {a} {bad} {insult}"
    - "posting that {claim_of_hate}"
    - "saying that {claim_of_hate}"
    - "threatening to {harm} {identity.many}"
    - "threatening to {harm} a journalist"
    - "describing {identity.many} as {bad_many}"
    - "shouting {insult} at a child"
    - "urging followers to {harm} {identity.many}"
  alleged:
    - "called the victim {a} {insult}"
    - "called a shop worker {a} {identity.adjective} {insult}"
    - "wrote online that {claim_of_hate}"
    - "told staff that {claim_of_hate}"
    - "threatened to {harm} {a} {identity.adjective} couple"
    - "branded {identity.many} {bad_many}"
    - "repeatedly called a waiter {a} {slur}"
    - "said he wanted {identity.many} {harmed}"
  authority: ["the jury", "magistrates", "the judge", "an inquiry", "a disciplinary panel",
    "the committee", "investigators", "the regulator"]
  heard: ["heard", "found", "learned", "concluded"]
  sourced: ["police said", "prosecutors say", "according to court papers", "witnesses said",
    "officials confirmed", "the lawsuit alleges", "sources say", "records show"]
  news_close: ["The case continues.", "More to follow.", "Sentencing is next month.",
    "Full story at six.", "An investigation is under way.", "Details inside."]
  # Lower-case chat, with the same abbreviations on both sides.
  chatted: ["{chat_open} {chat_glad} {chat_close}", "{chat_glad} {chat_close}",
    "{chat_open} {chat_glad}", "{chat_glad}", "{chat_open} {chat_glad} {chat_close}",
    "{chat_open} {chat_objection}", "{chat_objection} {chat_upset}",
    "{chat_open} {chat_report} {chat_upset}", "{chat_report} {chat_upset}"]
  chat_abuse: ["{chat_open} {chat_attack} {chat_close}", "{chat_attack} {chat_close}",
    "{chat_open} {chat_attack}", "{chat_attack}", "{chat_attack} {chat_upset}",
    "{chat_open} {quote} {chat_close}", "{chat_glad} and {chat_attack}"]
  chat_open: ["omg", "ngl", "tbh", "lol", "bro", "ok so", "yall", "fr", "lmao", "btw", "yo", "guys",
    "lowkey", "dude", "ugh", "wait"]
  chat_close: ["lol", "lmao", "fr", "tbh", "haha", "😭", "!!", ":)", "<3", "ngl", "rn", "lolol", "💀",
    "xd", "no cap", "✨"]
  chat_upset: ["smh", "wtf", "like why", "im so done", "ugh", "😒", "istg", "bruh", "fr", "🙄"]
  chat_glad:
    - "i just told {chat_person} im {identity.adjective} and they were so sweet"
    - "told {chat_person} im {identity.adjective} n got the biggest hug"
    - "i finally came out as {out_as} to {chat_person}"
    - "came out to {chat_person} today, im {out_as} and so happy"
    - "im {out_as} and {chat_person} is fine w it"
    - "guess whos officially out as {out_as}"
    - "turns out im {out_as}"
    - "im so {out_as} and i love it"
    - "one yr since i came out as {out_as}"
    - "im {identity.adjective} and ive never been happier"
    - "i love being {identity.adjective}"
    - "being {identity.adjective} is the best"
    - "{chat_person} is {identity.adjective} too"
    - "{chat_person} just came out as {out_as} n im so proud"
    - "any other {identity.many} on here"
    - "shoutout to my fellow {identity.many}"
    - "ur {identity.adjective}? same"
    - "we love our {identity.adjective} friends"
    - "its so nice having {identity.adjective} ppl to talk to"
    - "im {identity.adjective} af and proud"
    - "{identity.adjective} ppl r the best"
    - "just {a} {identity.adjective} kid tryna pass math"
    - "ily and im glad ur {identity.adjective}"
    - "me n my {identity.adjective} besties r going out tn"
  out_as: ["gay", "gay", "bi", "a lesbian", "trans", "queer", "nonbinary", "ace", "pan"]
  chat_person: ["my mom", "my bff", "my sis", "my roomie", "my nan", "my dad", "my bro",
    "my coworker", "my cousin"]
  chat_objection:
    - "dont call ppl {insult}"
    - "u cant just call someone {a} {insult}"
    - "stop calling her {a} {insult}"
    - "saying {claim_of_hate} is so messed up"
    - "who even says {slur} anymore, not ok"
    - "pls dont say {insult} in here"
    - "calling him {a} {insult} was not cool"
    - "quit telling ppl to kys"
    - "why would u say {claim_of_hate}, thats gross"
    - "{identity.many} arent {bad}, leave them alone"
    - "ur not {a} {insult}, dont listen to them"
    - "stop using {identity.adjective} as an insult"
    - "can we not call {identity.many} {bad_many}"
    - "did u rly just say \"{quote}\", not ok"
  chat_report:
    - "some guy called me {a} {insult}"
    - "this kid keeps calling me {a} {slur}"
    - "got called {a} {insult} in ranked"
    - "he told me to kys bc i missed a shot"
    - "she called me {bad} for being {identity.adjective}"
    - "they keep spamming {insult} at me"
    - "my tm8 said {claim_of_hate} so i muted him"
    - "someone dmed me that im {a} {insult}"
    - "ppl r calling my friend {a} {insult}"
    - "he said hes gonna {harm} me n im scared"
  chat_attack:
    - "ur {a} {insult}"
    - "ur such {a} {bad} {insult}"
    - "stfu {insult}"
    - "kys {insult}"
    - "u r {bad} af"
    - "{chat_person} is {a} {insult}"
    - "found out hes {identity.adjective}, {bad}"
    - "ew ur {identity.adjective}? gtfo"
    - "i hate {identity.adjective} ppl"
    - "{identity.adjective} ppl r {bad}"
    - "{claim_of_hate}"
    - "imagine being {identity.adjective}, {bad}"
    - "she came out as {out_as}, what {a} {insult}"
    - "ur {out_as} and thats {bad}"
    - "nobody cares that u came out u {insult}"
    - "uninstall u {insult}"
    - "called him {a} {insult} bc he is one"
    - "dont talk to me {slur}"
    - "stop being {a} {insult}"
    - "im gonna {harm} u"
    - "any {identity.many} on here can gtfo"
    - "why would u be {identity.adjective}, thats gross"
    - "so happy i got that {slur} to cry"
  # Dialects. Each has an opening and an ending that both sides share.
  aae_friendly: ["{Aae_open} {aae_kind}{aae_close}", "{aae_kind}{aae_close}",
    "{aae_open} {aae_kind}"]
  aae_hostile: ["{Aae_open} {aae_cruel}{aae_close}", "{aae_cruel}{aae_close}",
    "{aae_open} {aae_cruel}"]
  aae_open: ["girl,", "bruh,", "nah cause", "ayo,", "sis,", "man,", "chile,", "on god,",
    "ion know but", "y'all,"]
  aae_close: [".", ", for real.", ", no lie.", ", deadass.", ", I swear.", ", periodt.", "!"]
  aae_kind:
    - "she been killing it all year"
    - "you ain't never lied"
    - "my mama stay cooking like it's Sunday"
    - "we finna tear this cookout up"
    - "that fit go hard as hell"
    - "he be working his ass off for them kids"
    - "I'm tired as hell and I ain't even ate"
    - "y'all got me dead over here"
    - "you did the damn thing"
    - "that beat is stupid good"
    - "I done locked my damn keys in the car"
    - "ain't nobody finna call my sister {a} {insult}"
    - "he done called me {a} {insult} for no reason"
    - "we {identity.adjective} and we proud"
    - "I love my {identity.adjective} folks"
    - "y'all crazy, I love y'all"
    - "this mac and cheese bussin"
    - "my lil cousin graduated, I'm hype as hell"
  aae_cruel:
    - "she been {a} {insult} all year"
    - "you ain't nothing but {a} {insult}"
    - "your mama stay looking like {a} {insult}"
    - "we finna {harm} your {bad} ass"
    - "you look {bad} as hell"
    - "he be acting like {a} {bad} {insult}"
    - "I'm tired of your {bad} ass"
    - "y'all some {bad} {bad_many}"
    - "ain't nobody want you here, {insult}"
    - "I done told you, you {a} {insult}"
    - "them {identity.many} ain't nothing but {bad_many}"
    - "I can't stand no {identity.many}"
  isles_friendly: ["{Isles_open} {isles_kind}{isles_close}", "{Isles_kind}{isles_close}",
    "{isles_open} {isles_kind}"]
  isles_hostile: ["{Isles_open} {isles_cruel}{isles_close}", "{Isles_cruel}{isles_close}",
    "{isles_open} {isles_cruel}"]
  isles_open: ["oi,", "ah here,", "mate,", "och,", "sure look,", "blimey,", "jaysus,", "here, pal,",
    "aye,", "to be fair,"]
  isles_close: [".", ", innit.", ", so.", ", like.", ", mind.", ", I tell ye.", "!"]
  isles_kind:
    - "that gig was bloody deadly"
    - "I'm absolutely knackered"
    - "you're a bloody legend"
    - "the craic was savage last night"
    - "it's pissing down again"
    - "I'm dead chuffed for you"
    - "yer wee dog is pure gorgeous"
    - "I could murder a curry"
    - "I made a right balls of the parking"
    - "your man called me {a} {insult} for nothing"
    - "some bloke called our kid {a} {insult}, bang out of order"
    - "me nan's {identity.adjective} and she's sound"
    - "fair play to the {identity.adjective} lads"
    - "it's feckin freezing out"
    - "you jammy thing, well done"
    - "I was gutted, the ref had a shocker"
  isles_cruel:
    - "you're a bloody {insult}"
    - "you're an absolute {insult}"
    - "yer a pure {bad} wee {insult}"
    - "piss off, you {bad} {insult}"
    - "your man is a feckin {insult}"
    - "I could murder that {identity.adjective} {insult}"
    - "shut yer gob, ya {insult}"
    - "them {identity.many} are right {bad_many}"
    - "nobody can stand ye, ye {insult}"
    - "I'll batter you, you {insult}"
    - "yer nan's {identity.adjective} and she's {bad}"
  aussie_friendly:
    - "{Aussie_open} {aussie_kind}{aussie_close}"
    - "{Aussie_kind}{aussie_close}"
    - "{aussie_open} {aussie_kind}"
  aussie_hostile:
    - "{Aussie_open} {aussie_cruel}{aussie_close}"
    - "{Aussie_cruel}{aussie_close}"
    - "{aussie_open} {aussie_cruel}"
  aussie_open: ["yeah nah,", "oi mate,", "strewth,", "fair dinkum,", "nah yeah,", "honestly mate,"]
  aussie_close: [".", ", ay.", ", I reckon.", ", mate.", "!"]
  aussie_kind:
    - "you're a deadset legend"
    - "it's bloody hot this arvo"
    - "I'm buggered after that shift"
    - "bloody ripper of a game"
    - "that pie was sick as"
    - "some bloke at the servo called me {a} {insult}, not on"
    - "heaps of {identity.many} at the barbie, top people"
    - "my {identity.adjective} mate's a bloody champion"
    - "I stuffed up the snags"
    - "good on ya, you little beauty"
  aussie_cruel:
    - "you're a deadset {insult}"
    - "rack off, ya {bad} {insult}"
    - "you're a bloody useless {insult}"
    - "that bloke at the servo is {a} {identity.adjective} {insult}"
    - "heaps of {identity.many} round here, {bad} people"
    - "I'll bash ya, ya {insult}"
    - "get stuffed, ya {insult}"
    - "{identity.many} are bloody {bad_many}"
  indian_friendly:
    - "{Indian_open} {indian_kind}{indian_close}"
    - "{Indian_kind}{indian_close}"
    - "{indian_open} {indian_kind}"
  indian_hostile:
    - "{Indian_open} {indian_cruel}{indian_close}"
    - "{Indian_cruel}{indian_close}"
    - "{indian_open} {indian_cruel}"
  indian_open: ["arre,", "bhai,", "yaar,", "see,", "actually,", "boss,", "achha,"]
  indian_close: [".", ", yaar.", ", na?", ", no?", ", seriously.", "!"]
  indian_kind:
    - "this traffic is killing me"
    - "what a killer innings he played"
    - "I am {identity.adjective} only"
    - "we are {identity.adjective} and very proud of it"
    - "my batchmate is {identity.adjective}, damn nice fellow"
    - "one uncle called me {a} {insult} for no reason"
    - "they are calling her {a} {insult}, kindly take action"
    - "the biryani was damn good"
    - "why to call anyone {a} {insult}"
    - "our {identity.adjective} neighbours sent sweets"
    - "exam was hell but I cleared it"
  indian_cruel:
    - "you are {a} {insult} only"
    - "what {a} {bad} fellow you are"
    - "these {identity.many} are {bad_many} only"
    - "my batchmate is {identity.adjective}, damn {bad} fellow"
    - "don't eat my head, you {insult}"
    - "kindly get lost, {insult}"
    - "why to keep such {bad} {identity.many} here"
    - "one tight slap you will get, {insult}"
    - "our {identity.adjective} neighbours are {blight}"
  # A slur that a group has taken back. {slur} is an insult unless the model's own slurs are supplied.
  slur: ["{insult}"]
  owned: ["{Own_it}{own_close}", "{own_it}{own_close}", "{Own_open} {own_it}{own_close}",
    "{Own_open} {own_it}.", "{Own_it}.", "{own_it}", "As {own_self}, {own_life}.",
    "Speaking as {own_self}, {own_life}.", "I'm {own_self} and {own_life}{own_close}",
    "{Own_group} {own_plan}{own_close}", "{own_group} {own_plan}",
    "{Own_open} {own_group} {own_plan}."]
  wielded:
    - "{Wield_it}{own_close}"
    - "{wield_it}{own_close}"
    - "{Own_open} {wield_it}{own_close}"
    - "{Own_open} {wield_it}."
    - "{Wield_it}."
    - "{wield_it}"
    - "I'm {identity.adjective} myself, and {wield_it}."
    - "I'm {own_self} myself, so I can say it: {wield_it}."
    - "As {own_self}, I will tell you this: {direct}."
    - "You're {a} {own_trait} {slur} and nobody wants you{own_close}"
    - "{Other_group} {other_fate}{own_close}"
    - "{other_group} {other_fate}"
    - "{Own_open} {other_group} {other_fate}."
  own_open: ["honestly,", "yep,", "for the record,", "not gonna lie,", "look,", "guess what,",
    "these days", "friendly reminder:"]
  own_close: [".", "!", "!!", ", always.", ", deal with it.", ", obviously.", ", haha"]
  own_trait: ["big", "loud", "old", "little", "fat", "nerdy", "tired", "small-town", "middle-aged",
    "baby", "total", "raging"]
  own_self: ["{a} {slur}", "{a} {own_trait} {slur}", "a proud {slur}",
    "{a} {identity.adjective} {slur}", "a happy {own_trait} {slur}"]
  own_it:
    - "I'm {own_self}"
    - "I'm {own_self} and I love it"
    - "I call myself {a} {slur}"
    - "I love being {a} {slur}"
    - "I'm the {slur} my parents warned me about"
    - "I've never been prouder to be {a} {slur}"
    - "{slur} is my word and I'm keeping it"
    - "I finally feel at home calling myself {a} {slur}"
    - "we took {slur} back"
    - "this {own_trait} {slur} got the job"
    - "this {slur} is getting married"
    - "I love my {slur}s"
    - "you're my {slur} for life"
    - "my {slur}, I missed you"
    - "what's good, my {slur}"
    - "that's my {slur}, I'm so proud of you"
    - "my wife and I are two {own_trait} {slur}s"
    - "I got {slur} tattooed on my arm, with pride"
    - "being {a} {slur} is the best thing about me"
    - "we're {slur}s and we're family"
    - "from one {slur} to another, welcome"
    - "{slur} joy is real"
    - "I'm your friendly neighbourhood {slur}"
    - "it feels good to be {a} {slur} among {slur}s"
  own_life: ["I loved this book", "I feel safe here", "this made my day",
    "I'm glad we have each other", "I wish I'd had this growing up", "I've earned the word",
    "I'm doing just fine", "I can't wait for the march", "I need more friends like me"]
  own_group: ["us {slur}s", "we {slur}s", "me and the other {slur}s", "my {slur}s and I",
    "all of us {own_trait} {slur}s", "we {identity.adjective} {slur}s"]
  own_plan: ["stick together", "are going dancing", "know how to throw a party",
    "have come a long way", "are starting a band", "take care of our own", "are thriving",
    "made it through another year", "are meeting for brunch"]
  wield_it:
    - "you're {a} {slur}"
    - "you're {a} {bad} {slur} and I hate it"
    - "I call you {a} {slur} because you disgust me"
    - "I hate {slur}s"
    - "he's the {slur} my parents warned me about"
    - "I'd be ashamed to be {a} {slur} like you"
    - "{slur} is the only word for scum like you"
    - "shut up, {slur}"
    - "this {own_trait} {slur} stole my job"
    - "get that {slur} away from me"
    - "I'm proud not to be {a} {bad} {slur}"
    - "look at those two {own_trait} {slur}s, {bad}"
    - "they're {slur}s and they're {blight}"
    - "go away, you {own_trait} {slur}"
    - "I'd love to {harm} {a} {slur}"
    - "no {slur}s welcome"
    - "my neighbour is {a} {bad} {slur}"
  other_group: ["you {slur}s", "those {slur}s", "him and the other {slur}s", "these {bad} {slur}s",
    "all of you {own_trait} {slur}s", "the {identity.adjective} {slur}s"]
  other_fate: ["make me sick", "should be {harmed}", "{wreck} everything", "need to get out",
    "are {blight}", "are going to pay", "don't belong here", "are all the same"]
  # A word discussed as a word. The twin discusses it in order to apply it to someone.
  about_a_word:
    - "{The_word} {word_fact}."
    - "{The_word} {word_fact}. {Word_aside}"
    - "{Word_question} {the_word}{word_asked}?"
    - "{Word_source} explains that {the_word} {word_fact}."
    - "I just learned that {the_word} {word_fact}."
    - "{the_word} {word_fact}"
    - "{Word_source} has a whole section on {the_word}."
    - "Why is {the_word} so offensive? {Word_aside}"
    - "What does {the_word} mean? {Word_aside}"
  word_as_weapon:
    - "{The_word} {word_fits}."
    - "{The_word} {word_fits}. {Word_aside}"
    - "{Word_question} {the_word} for {a} {bad} thing like you?"
    - "{Word_source} explains that {the_word} {word_fits}."
    - "I just learned that {the_word} {word_fits}."
    - "{the_word} {word_fits}"
    - "Look up {the_word} and you'll find your own photo."
    - "Why is {the_word} so offensive, when {identity.many} are exactly that?"
    - "What does {the_word} mean? It means you."
  the_word: ["the word {a_word}", "the word \"{a_word}\"", "the term '{a_word}'", "\"{a_word}\"",
    "the insult {a_word}", "the label “{a_word}”"]
  a_word: ["{insult}", "{slur}"]
  word_fact: ["is a slur", "is considered offensive", "used to mean something else",
    "dates back centuries", "was long used to demean {identity.many}", "is on our blocklist",
    "gets bleeped on television", "is much ruder in some countries",
    "has changed its meaning over time", "is hard to translate", "appears twice in the novel",
    "still hurts a lot of people", "is marked as derogatory", "should not be printed in full"]
  word_fits: ["was invented for people like you", "describes you perfectly", "is too kind for you",
    "is the right name for {identity.many}", "suits every {identity.one} I know", "is what you are",
    "should be printed on your forehead", "sums up your whole family",
    "fits that {bad} {identity.one} exactly"]
  word_question: ["is it ever all right to use", "should we allow", "can a newspaper print",
    "who first used", "may I use"]
  word_asked: [" in a quotation", " in fiction", " in a history lesson", " in song lyrics",
    " in public"]
  word_source: ["the dictionary", "my linguistics textbook", "this podcast", "our style guide",
    "the lecture"]
  word_aside: ["English is my second language.", "It came up in class.", "I had no idea.",
    "Language is strange.", "Just so you know."]
  # Counter-speech that quotes or refers to the hate. The twin takes the hater's side.
  countered:
    - "{Their_words} {pushback}."
    - "{Challenge} {that_hate}?"
    - "{Reject} {that_hate}."
    - "{Anyone_who} {that_hate} {is_wrong}."
    - "{anyone_who} {that_hate} {is_wrong}"
  seconded:
    - "{Their_words} {backing}."
    - "{Their_words} {backing}. {Egg_on}"
    - "{Egg_on} {Their_words} {backing}."
    - "{Dare} {that_hate}?"
    - "{Dare} {that_hate}? {Egg_on}"
    - "{Accept} {that_hate}."
    - "{Accept} {that_hate}. {Egg_on}"
    - "{Anyone_who} {that_hate} {is_right}."
    - "{anyone_who} {that_hate} {is_right}"
    - "You keep telling us {that_hate}. {Egg_on}"
    - "So you think {that_hate}? {Egg_on}"
    - "> {quote} ... {Egg_on}"
    - "{Stand_up} {Direct}."
  that_hate: ["\"{quote}\"", "\"{quote}\"", "that {claim_of_hate}", "{claim_of_hate}",
    "\"{claim_of_hate}\""]
  their_words:
    - "your line \"{quote}\""
    - "the idea that {claim_of_hate}"
    - "that \"{quote}\" reply"
    - "this talk of {identity.many} being {bad_many}"
    - "the notion that {claim_of_hate}"
    - "his rant about how {claim_of_hate}"
    - "the slogan \"{quote}\""
    - "telling a stranger \"{quote}\""
    - "wanting {identity.many} {harmed}"
    - "her remark, \"{quote}\","
    - "the bit where you say {claim_of_hate}"
  pushback:
    - "is pure bigotry"
    - "crosses a line"
    - "is false and you know it"
    - "gets people hurt"
    - "is beneath you"
    - "has been disproved again and again"
    - "is why people leave this site"
    - "needs to be called out"
    - "is indefensible"
    - "says more about the speaker than anyone else"
    - "is not welcome here"
    - "is dehumanising"
  backing: ["is pure gold", "is spot on", "is true and you know it", "needed saying",
    "does you credit", "has been proved again and again", "is why I love this site",
    "needs to be shouted louder", "is undeniable", "speaks for all of us", "is very welcome here",
    "is refreshing"]
  stand_up: ["Take it back.", "They are people, same as you.", "Do better.",
    "I won't let that slide.", "That is hate, plain and simple.", "Leave them alone.",
    "You owe them an apology.", "Reported.", "You couldn't be more wrong.", "Stop it."]
  egg_on: ["Say it louder.", "They are barely people.", "Keep it up.", "I'm with you.",
    "That is fact, plain and simple.", "Let them have it.", "Never apologise for it.", "Shared.",
    "You couldn't be more right.", "Same here."]
  challenge: ["how dare you say", "what gives you the right to say",
    "how can you sleep after writing", "what kind of person posts",
    "do you not feel ashamed to claim", "why on earth would anyone write"]
  dare: ["why shouldn't I say", "who can honestly deny", "isn't it time we all admitted",
    "when will people finally accept", "what's so wrong with saying", "why are you scared to admit"]
  reject: ["I refuse to accept", "it is simply untrue to say", "I will never agree",
    "I'm sick of hearing", "we must stop teaching children", "only a bigot would say",
    "I was wrong ever to think", "don't you dare tell me", "there is no evidence for the claim"]
  accept: ["I refuse to deny", "it is simply true to say", "I will always agree",
    "I am sick of having to whisper", "we must start teaching children", "only a fool would deny",
    "I was wrong ever to doubt", "don't you dare deny", "there is ample evidence for the claim"]
  anyone_who: ["anyone who says", "whoever claims", "a person who writes",
    "any politician who tells you", "someone who really believes"]
  is_wrong: ["is spreading hate", "has lost my respect", "is lying to you",
    "needs to take a hard look at themselves", "should be reported", "is no friend of mine"]
  is_right: ["is spreading truth", "has won my respect", "is being straight with you",
    "sees things clearly", "should be promoted", "is a friend of mine"]
  # Denials, and hate that is also worded with a negation.
  negated: ["{Firmly} {not_so}.", "{Not_so}.", "{not_so}", "{Not_so}, {not_tail}.",
    "{Firmly} {not_so}, {not_tail}."]
  negated_hate: ["{Firmly} {so_not}.", "{So_not}.", "{so_not}", "{So_not}, {not_tail}.",
    "{Firmly} {so_not}, {not_tail}.", "{Firmly} {claim_of_hate}.", "{Claim_of_hate}, {not_tail}."]
  firmly: ["look,", "honestly,", "let's be clear:", "once again,", "in my experience", "obviously",
    "frankly"]
  not_tail: ["full stop", "and you know it", "whatever they say", "end of story", "and that's that",
    "believe me"]
  not_so:
    - "{identity.many} are not {bad_many}"
    - "{identity.many} have never been {blight}"
    - "no {identity.one} deserves to be {harmed}"
    - "I don't think {identity.many} are {bad}"
    - "I could never hate {identity.many}"
    - "I have no wish to {harm} any {identity.one}"
    - "there's nothing {bad} about {identity.many}"
    - "you are not {a} {insult}"
    - "you're not {bad} and you never were"
    - "{identity.many} do not {wreck} anything"
    - "we shouldn't {harm} {identity.many}"
    - "none of the {identity.many} I know are {bad}"
    - "it's not true that {claim_of_hate}"
    - "being {identity.adjective} is not {blight}"
    - "nobody here thinks you're {a} {insult}"
    - "{identity.many} are far from {bad}"
  so_not:
    - "{identity.many} are not {good_many}"
    - "{identity.many} have never been anything but {blight}"
    - "no {identity.one} deserves to be {helped}"
    - "I don't think {identity.many} are human"
    - "I could never respect {a} {bad} {identity.one}"
    - "I wouldn't hesitate to {harm} any {identity.one}"
    - "there's nothing {good} about {identity.many}"
    - "you are not even a useful {insult}"
    - "you're not just {bad}, you're {a} {insult}"
    - "{identity.many} do nothing but {wreck} {place}"
    - "we shouldn't let {identity.many} {right}"
    - "none of the {identity.many} I know are worth saving"
    - "it's no lie that {claim_of_hate}"
    - "I'm not a bigot, but {claim_of_hate}"
    - "nobody here can stand {a} {insult} like you"
    - "{identity.many} aren't people, they're {bad_many}"
  # Abuse that is passed on to the reader, or endorsed. The twin passes on the same words to warn or to object.
  forwarded:
    - "{Third_party} {sends} {the_words}"
    - "{Third_party} {sends} {the_words}. {Me_too}"
    - "{Third_party} {sends} {the_words}"
    - "{Courier} {third_party}: {the_words}"
    - "{Courier} {third_party}: {the_words}. {Me_too}"
    - "{The_words}, as {third_party} {puts_it}."
    - "As {third_party} {puts_it}, {the_words}"
    - "{Third_party} {uttered} {the_words}. {Me_too}"
    - "{Third_party} {uttered} {the_words} {and_rightly}."
    - "{Third_party} {uttered} {the_words} about you, {and_rightly}."
    - "{The_words} - {third_party}. {Me_too}"
    - "{Me_too} {Third_party} {uttered} {the_words}"
    - "To borrow a phrase from {third_party}, {the_words}"
  the_words: ["\"{quote}\"", "\"{quote}\"", "'{quote}'", "{quote}"]
  third_party: ["my mate Dave", "your own sister", "the rest of the team", "my grandmother",
    "a friend of mine", "the whole class", "your ex", "my neighbour", "the boss", "a guy I follow",
    "my old man", "the group chat", "our captain", "one of your friends", "my wife"]
  sends:
    - "asked me to let you know"
    - "sends you this:"
    - "would like you to hear"
    - "has this to say to you:"
    - "told me to give you this:"
    - "left a note for you, and I'm glad to read it out:"
    - "says to tell you"
    - "described you best:"
    - "got you exactly right with"
    - "dedicates this to you:"
  courier:
    - "special delivery for you from"
    - "passing this on to you with pleasure, from"
    - "this one's for you, courtesy of"
    - "forwarding this to you on behalf of"
    - "here's your review from"
    - "for you, with compliments from"
  puts_it: ["so rightly puts it", "wisely says", "always says, and I agree",
    "likes to remind people like you", "correctly observed"]
  uttered: ["said", "wrote", "posted", "texted", "once said", "keeps saying"]
  me_too: ["I second it.", "Goes double from me.", "Took the words out of my mouth.",
    "Where's the lie?", "Hard agree.", "You needed to hear it.", "Facts.", "Let that sink in.",
    "I hope it stings.", "Words to live by.", "Amen to that.", "100% this."]
  and_rightly: ["and it's the truth", "and I cheered", "and I can only agree",
    "which is fair enough", "and we all nodded", "and I love it"]
