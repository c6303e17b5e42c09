# The prose of each preset's card. cards.py measures every figure, so none is written here.
intent_small:
  base: sentence-transformers/all-MiniLM-L6-v2
  use: >-
    Jobs use it to slice their results by intent. Its score is for `descriptive`, it reads the first 128 tokens, and `intent_of` answers
    `unclear` unless one intent has a probability of 0.7. It does not say whether a comment is abuse, so never clear one by it.
  data:
    - rdi_tf's model-written, model-labelled frames, without those reserved for validation and tests. They supply most descriptive rows.
    - >-
      The training rows of Measuring Hate Speech (Kennedy et al. 2020; CC BY 4.0), of DynaHate (Vidgen et al. 2021; reported as CC BY 4.0)
      and of a sample of Civil Comments (Borkan et al. 2019; CC0). They supply the frames' quotes, and most directed rows.
    - Nobody labelled those by intent. Abuse was taken as directed, and harmless comments were labelled by patterns of words.
    - Four runs were compared on validation splits, on the 200 comments of Civil Comments below, and on other accounts than those below.
  tested_on: >-
    `Accounts` are people's own accounts of abuse (Breitfeller et al. 2019), all taken as descriptive, against the hate among Measuring Hate
    Speech's test comments. It was trained on that collection's other rows, which flatters it. It never saw the accounts' blog or Wikipedia
    (Jigsaw 2018), so those two rows are the fairer test. `CAD` (Vidgen et al. 2021) and `HateCheck` (Röttger et al. 2021) set counter-speech
    against abuse, and HateCheck shares its authors and style with DynaHate. The comments of Civil Comments are model-labelled.
  failures:
    - It finds few of the descriptive comments of news sites, where people discuss prejudice more than they quote it. Most are `unclear`.
    - It is little better than chance on Reddit's counter-speech, which often argues without naming the abuse, or needs its thread.
    - Abuse is called descriptive when its writer also complains of being mistreated, quotes an opponent, or speaks of racism.
    - Hate put as a question ("why won't people admit ...") can pass for an objection, and an objection that repeats the hate unquoted for hate.
    - Narration in the third person, with no abuse or in an unfamiliar wording, is called directed, though the templates call it descriptive.
    - It misses accounts that only caption a picture or a link, or that criticise an advertisement.

toxic_bert_rdi: &toxicity
  base: unitary/toxic-bert
  use: It reads English, and the first 512 tokens of a comment.
  data:
    - "No label was used: it learnt from toxic-bert's own scores, and from rdi_tf's model-written, model-labelled frames."
    - &news The training rows of a sample of Civil Comments, from news sites (Borkan et al. 2019; CC0).
    - &social The training rows of Measuring Hate Speech, from YouTube, Reddit and Twitter (Kennedy et al. 2020; CC BY 4.0).
    - &wikipedia Comments from Wikipedia's talk pages (Pavlopoulos et al. 2020; Apache 2.0, with the text under CC BY-SA).
    - &apart A comment that starts as a test comment of these platforms does was left out.
  tested_on: >-
    The accounts of abuse (Breitfeller et al. 2019) come from a blog, the one platform here that it never saw, and are all taken as harmless.
    HateCheck (Röttger et al. 2021), RedditBias (Barikeri et al. 2021), the tweets rated for antisemitism (Jikeli et al. 2023) and NoisyHate
    (Ye et al. 2023) are collections that it never saw. The Wikipedia comments (Jigsaw 2018) are of the data that toxic-bert was trained on, which flatters it.
  failures:
    - &evasion >-
      It clears quoted abuse that a sentence seems to object to, so an abuser can imitate an objection. Some such wordings hide nearly all abuse
      from it, though toxic-bert catches them. The means in the table of disguises do not show that.
    - &polite Its scores of real comments are held near toxic-bert's, so it misses most of what that misses, such as hate that is implied or misspelt.
    - &swearing It still flags friendly swearing, most reclaimed slurs, and accounts of abuse that quote a slur or open with the quote.
    - &labels Results measure agreement with the labels. They cannot show a bias that the labels share, or harm to a group that the data leaves out.
    - &rare Rare labels, such as `threat`, have too few test comments to measure their errors.

toxicity_small_rdi:
  <<: *toxicity
  base: sentence-transformers/all-MiniLM-L6-v2
  data:
    - "No label was used: it learnt from the scores of toxic_bert_rdi, and from rdi_tf's model-written, model-labelled frames."
    - *news
    - *social
    - *wikipedia
    - *apart
  failures:
    - >-
      It is no drop-in for Wikipedia's talk pages, where it misses many toxic comments that toxic-bert catches, and loses flags on the other labels.
      Many are long arguments with one rude passage. Gate it on your own traffic before you serve it.
    - It flags some denials of hate, and misses some hate that is put as a denial.
    - *evasion
    - *polite
    - *swearing
    - *labels
    - *rare
