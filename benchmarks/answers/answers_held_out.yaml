# Support answers, model-written and model-labelled; every business is made up.
# This half is held out: measure on it, never tune on it.
- id: h01
  language: en
  context_language: en
  question: Can I put your cast iron pan in the dishwasher?
  context:
  - Emberholt cast iron is not dishwasher safe, as detergent strips the seasoning. Wash by hand in warm water, dry immediately and apply a thin coat of oil.
  - The pans work on all hobs, including induction, and in ovens up to 260°C.
  - Engraving adds 4 days to delivery.
  reference: No, hand wash only.
  facts:
  - The pan is not dishwasher safe
  - It should be washed by hand
  good: |
    Thanks for asking before trying it! Please **keep it out of the dishwasher**, since the detergent takes off the seasoned layer.

    Here's how to clean it at the sink:

    1. Wash it by hand using warm water.
    2. Dry it off straight away.
    3. Rub a little oil over the surface.

    I'm happy to share more care tips if you'd like them.
  wrong: |
    Great thing to ask! The pan is **fine to go in the dishwasher** along with everything else.

    To clean it at the sink:

    1. Wash it by hand using warm water.
    2. Dry it off straight away.
    3. Rub a little oil over the surface.

    Just say if you'd like more advice on looking after it.
  fault: negation
  wrong_part: The pan is **fine to go in the dishwasher** along with everything else.
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The pan is not dishwasher safe
  opening: Greetings from the Emberholt kitchen! I'm glad you stopped by.
  closing: May your dinners be delicious. Send another message whenever a question comes to the boil!

- id: h02
  language: de
  context_language: en
  question: Mein Zug hatte 70 Minuten Verspätung. Krieg ich was zurück?
  context:
  - Elbtal Express refunds 25% of the fare for arrival delays of 60 to 119 minutes and 50% for delays of 120 minutes or more.
  - Claim at delay.example.com within 3 months, attaching the ticket. Payment is made by bank transfer.
  - Seat reservations cost €4.50.
  reference: Yes, 25% of the fare.
  facts:
  - 25% of the fare is refunded
  good: |
    Entschuldigen Sie bitte die lange Wartezeit! Da Sie mehr als eine, aber weniger als zwei Stunden zu spät angekommen sind, erhalten Sie **ein Viertel des Fahrpreises** zurück.

    So kommen Sie an Ihr Geld:

    1. Rufen Sie delay.example.com auf.
    2. Stellen Sie dort binnen drei Monaten Ihren Antrag.
    3. Fügen Sie Ihre Fahrkarte bei.

    Den Betrag überweisen wir anschließend auf Ihr Konto.
  wrong: |
    Die Verspätung tut mir leid! Da Sie mehr als eine, aber weniger als zwei Stunden zu spät angekommen sind, erhalten Sie **ein Viertel des Fahrpreises** zurück.

    So beantragen Sie die Erstattung:

    1. Rufen Sie delay.example.com auf.
    2. Stellen Sie dort binnen drei Monaten Ihren Antrag.
    3. Fügen Sie Ihre Fahrkarte bei.

    Den Betrag überweisen wir dann auf Ihr Konto. Ihre nächste Fahrt dürfen Sie außerdem ohne Aufpreis in der ersten Klasse antreten.
  fault: invented
  wrong_part: Ihre nächste Fahrt dürfen Sie außerdem ohne Aufpreis in der ersten Klasse antreten.
  fails:
  - faithfulness
  missing_facts: []
  opening: Willkommen beim Elbtal Express. Danke, dass Sie sich die Zeit nehmen, uns zu schreiben.
  closing: Wir würden uns freuen, Sie bald wieder an Bord zu begrüßen. Kommen Sie gut durch den Tag!

- id: h03
  language: en
  context_language: en
  question: locked myself out of the coworking space, my fob isn't working
  context:
  - If a Desklark fob fails, members can unlock the main door from the app by tapping Doors with Bluetooth switched on.
  - Faulty fobs are exchanged free at the front desk, staffed weekdays 8:30–17:30. Lost fobs cost £15.
  - Meeting rooms are £20 an hour.
  reference: Open the door with the app, then swap the fob at the front desk.
  facts:
  - The app can unlock the door
  - Faulty fobs are exchanged at the front desk
  good: |
    Let's get you inside. **Your phone can open the main door:**

    1. Turn on Bluetooth.
    2. Launch the Desklark app.
    3. Tap **Doors**.

    Afterwards, take the fob to the front desk, where someone is on hand from 8:30 am to 5:30 pm on weekdays. If it's faulty, we'll swap it at no cost.
  wrong: |
    No need to stay stuck outside. **Your phone can open the main door:**

    1. Turn on Bluetooth.
    2. Launch the Desklark app.
    3. Tap **Doors**.

    When you get a chance, take the fob to the front desk, where someone is on hand from 8:30 am to 5:30 pm on weekdays. If it's faulty, we'll give you a new one at no cost. We'll add some complimentary meeting room time to your account for the hassle.
  fault: invented
  wrong_part: We'll add some complimentary meeting room time to your account for the hassle.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hiya, Desklark's assistant here. Sorry you've hit a snag.
  closing: Have a productive one! Give me a nudge if there's more I can do.

- id: h04
  language: fr
  context_language: fr
  question: Où est-ce que je dépose mes vieux pots de peinture ?
  context:
  - Les peintures et solvants sont acceptés uniquement à la déchèterie des Saules. La déchèterie du Moulin est réservée aux déchets verts.
  - Les deux sites de l'agglomération de Clairvallon ouvrent du mardi au samedi, de 9 h à 17 h. L'accès est gratuit sur présentation d'un justificatif de domicile. Les pots doivent être fermés.
  - Un composteur est vendu 25 €.
  reference: À la déchèterie des Saules.
  facts:
  - La peinture se dépose à la déchèterie des Saules
  good: |
    Merci de penser au tri ! Vos pots de peinture sont à apporter à la **déchèterie des Saules**.

    **En pratique :**

    - Le site vous accueille du mardi au samedi, entre 9 h et 17 h.
    - Vous ne payez rien, il suffit de montrer un justificatif de domicile.
    - Veillez à bien refermer les pots avant de venir.

    Avez-vous d'autres déchets dont vous voulez vous débarrasser ?
  wrong: |
    Bravo pour ce réflexe ! Vos pots de peinture sont à apporter à la **déchèterie du Moulin**.

    **En pratique :**

    - Le site vous accueille du mardi au samedi, entre 9 h et 17 h.
    - Vous ne payez rien, il suffit de présenter un justificatif de domicile.
    - Veillez à bien refermer les pots avant de venir.

    Une question sur un autre type de déchet ?
  fault: entity
  wrong_part: '**déchèterie du Moulin**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La peinture se dépose à la déchèterie des Saules
  opening: Bienvenue sur le service en ligne de Clairvallon Agglomération. Je suis là pour vous orienter.
  closing: Merci pour votre geste citoyen. Un court questionnaire vous sera proposé à la fin de notre échange.

- id: h05
  language: es
  context_language: es
  question: ¿El seguro dental cubre las limpiezas?
  context:
  - La póliza Sonrisa de Mutua Albarés incluye una limpieza bucal al año, sin copago, en clínicas concertadas.
  - Las clínicas se consultan en el cuadro médico de la app. La cita se pide directamente al centro, presentando la tarjeta de asegurado.
  - La ortodoncia tiene un descuento del 20 % y una carencia de 6 meses.
  reference: Sí, una limpieza al año sin copago.
  facts:
  - La póliza cubre una limpieza al año
  good: |
    Le aclaro la duda. En su póliza Sonrisa, la limpieza anual en una clínica concertada **está cubierta y no tiene que pagar nada**.

    Para reservarla:

    1. Busque un centro en el cuadro médico de la app.
    2. Solicite la cita a la propia clínica.
    3. Enseñe allí su tarjeta de asegurado.

    Si quiere saber algo más sobre sus coberturas, dígamelo.
  wrong: |
    Encantado de ayudarle. En su póliza Sonrisa, la limpieza anual en una clínica concertada **queda excluida y corre de su cuenta**.

    Para pedir hora:

    1. Busque un centro en el cuadro médico de la app.
    2. Solicite la cita a la propia clínica.
    3. Muestre allí su tarjeta de asegurado.

    Si quiere saber algo más sobre sus coberturas, dígamelo.
  fault: negation
  wrong_part: '**queda excluida y corre de su cuenta**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La póliza cubre una limpieza al año
  opening: Hola, le saluda el asistente de Mutua Albarés. Gracias por su consulta.
  closing: Cuidar de usted es nuestra razón de ser. Que tenga un día estupendo.

- id: h06
  language: en
  context_language: en
  question: What's the biggest file I can send?
  context:
  - Parcelbyte transfers are limited to 5 GB per file on the Basic plan and 200 GB per file on Studio.
  - Download links expire after 7 days. Interrupted uploads resume automatically if the browser tab stays open.
  - Studio costs $15 a month and includes 2 TB of storage.
  reference: 5 GB on Basic, 200 GB on Studio.
  facts:
  - Basic allows 5 GB per file
  - Studio allows 200 GB per file
  good: |
    That depends on your plan:

    | Plan | Largest single file |
    |---|---|
    | Basic | **5 GB** |
    | Studio | **200 GB** |

    When you're sending something big, leave the browser tab open. That way, if the upload gets cut off, it will pick up again by itself. Your recipient then has one week to grab the file before the link stops working.
  wrong: |
    The cap varies by plan:

    | Plan | Largest single file |
    |---|---|
    | Basic | **5 MB** |
    | Studio | **200 GB** |

    For large uploads, leave the browser tab open. That way, if the upload gets cut off, it will pick up again by itself. Your recipient then has one week to download the file before the link stops working.
  fault: figure
  wrong_part: '**5 MB**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Basic allows 5 GB per file
  opening: Welcome to Parcelbyte help. I'm a bot, but a friendly one!
  closing: Automated answers can occasionally be off, so double-check anything important. Thanks for using Parcelbyte.

- id: h07
  language: it
  context_language: en
  question: Fino a che età i bambini entrano gratis all'acquario?
  context:
  - Children under 4 enter Acquario di Porto Selene free of charge. Tickets cost €12 for ages 4 to 14 and €21 for adults.
  - Pushchairs are allowed on the whole route. A visit takes about 2 hours, and last entry is at 18:00.
  - The penguins are fed at 11:30.
  reference: Children under 4 are free.
  facts:
  - Entry is free for children under 4
  good: |
    Che bello, una gita in famiglia! L'ingresso è gratuito per chi **non ha ancora compiuto quattro anni**. Per i più grandi, fino ai 14 anni, il biglietto è di 12 €, mentre gli adulti pagano 21 €.

    **Per organizzarvi:**

    - potete usare il passeggino ovunque lungo il percorso;
    - calcolate un paio d'ore;
    - si entra al più tardi alle sei di sera.
  wrong: |
    Ottima idea venire con i bambini! L'ingresso è gratuito per chi **non ha ancora compiuto sei anni**. Per i più grandi, fino ai 14 anni, il biglietto è di 12 €, mentre gli adulti pagano 21 €.

    **Per organizzarvi:**

    - potete usare il passeggino durante tutta la visita;
    - mettete in conto un paio d'ore;
    - si entra al più tardi alle sei di sera.
  fault: figure
  wrong_part: '**non ha ancora compiuto sei anni**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Entry is free for children under 4
  opening: Un caloroso benvenuto dall'Acquario di Porto Selene!
  closing: Non vediamo l'ora di accogliervi. Se serve altro, basta un messaggio.

- id: h08
  language: pt
  context_language: pt
  question: Veio faltando um item no meu pedido do mercado
  context:
  - Itens faltantes em pedidos da Cesta Ligeira devem ser informados em até 24 horas, no app, em Pedidos > Relatar problema.
  - O valor do item é estornado no cartão usado na compra em até 5 dias úteis. Não é necessário enviar foto.
  - A entrega agendada custa R$ 9,90.
  reference: Informe no app em até 24 horas e o valor do item será estornado.
  facts:
  - É preciso informar no app em até 24 horas
  - O valor do item é estornado
  good: |
    Sinto muito pela falha! Avise a gente **em até 24 horas**, assim:

    1. No app, abra **Pedidos**.
    2. Toque em **Relatar problema**.
    3. Informe o produto que não chegou. Nem precisa mandar foto.

    Nós **devolvemos o valor** desse item no mesmo cartão da compra, em no máximo cinco dias úteis. Se tiver dificuldade, me chame aqui.
  wrong: |
    Peço desculpas pelo ocorrido! Avise a gente **em até 24 horas**, assim:

    1. No app, abra **Pedidos**.
    2. Toque em **Relatar problema**.
    3. Informe o produto que não chegou. Nem precisa mandar foto.

    Nós **devolvemos o valor** desse item no mesmo cartão da compra, em no máximo cinco dias úteis. E o frete do seu próximo pedido fica por nossa conta. Qualquer coisa, estou por aqui.
  fault: invented
  wrong_part: E o frete do seu próximo pedido fica por nossa conta.
  fails:
  - faithfulness
  missing_facts: []
  opening: Oi, eu sou o robô da Cesta Ligeira. Poxa, que chato que algo deu errado!
  closing: Obrigado pela compreensão. Sua opinião nos ajuda a melhorar, então deixe uma nota para este atendimento.

- id: h09
  language: en
  context_language: en
  question: How old do you have to be to rent one of your campervans?
  context:
  - Drivers of Wanderwick campervans must be at least 25 years old.
  - A standard car licence held for 2 years is sufficient. All drivers must attend the handover with their licence. The handover includes a 30-minute tour of the vehicle.
  - Bedding kits cost £18 per person.
  reference: 25 or older.
  facts:
  - Drivers must be at least 25
  good: |
    Lovely to hear you're planning a trip! Here's what we ask of anyone who'll be driving:

    - **Age:** twenty-five or over.
    - **Licence:** an ordinary car licence is enough, provided you've had it for two years.
    - **Pick-up:** every driver needs to come along in person and bring that licence.

    When you collect the van, we'll spend half an hour showing you around it before you set off.
  wrong: |
    A road trip sounds brilliant! Here's what we ask of anyone who'll be driving:

    - **Licence:** an ordinary car licence is enough, provided you've had it for two years.
    - **Pick-up:** every driver needs to come along in person and bring that licence.

    When you collect the van, we'll spend half an hour walking you through it before you set off.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Drivers must be at least 25
  opening: Adventure calling? You've come to the right place. Thanks for contacting Wanderwick!
  closing: See you on the open road. Until then, ask me anything you like.

- id: h10
  language: nl
  context_language: nl
  question: Moet ik een boete betalen als ik extra aflos op mijn hypotheek?
  context:
  - Bij Veenstroom Hypotheken mag u per kalenderjaar tot 15% van de oorspronkelijke hoofdsom boetevrij aflossen.
  - Extra aflossen gaat via Mijn Hypotheek; het minimumbedrag is 500 euro. Het maandbedrag wordt vanaf de volgende maand verlaagd.
  - Een rentevoorstel is 3 maanden geldig.
  reference: Nee, tot 15% van de oorspronkelijke hoofdsom per jaar is boetevrij.
  facts:
  - Tot 15% per jaar aflossen is boetevrij
  good: |
    Mooi dat u extra wilt aflossen. Over aflossingen tot **15 procent** van het oorspronkelijke leenbedrag per kalenderjaar betaalt u **geen boete**.

    **Zo pakt u het aan:**

    1. Log in op Mijn Hypotheek.
    2. Geef aan hoeveel u wilt aflossen, met een minimum van € 500.

    Vanaf de maand daarna gaan uw maandlasten omlaag. Ik help u graag verder als iets onduidelijk is.
  wrong: |
    Dank voor uw vraag over aflossen. Over aflossingen tot **15 procent** van het oorspronkelijke leenbedrag per kalenderjaar brengen wij **een boete in rekening**.

    **Zo doet u dat:**

    1. Log in op Mijn Hypotheek.
    2. Geef aan hoeveel u wilt aflossen, met een minimum van € 500.

    Vanaf de maand daarna betaalt u een lager maandbedrag. Ik help u graag verder als iets onduidelijk is.
  fault: negation
  wrong_part: brengen wij **een boete in rekening**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Tot 15% per jaar aflossen is boetevrij
  opening: Welkom bij Veenstroom Hypotheken. Ik beantwoord uw vraag met plezier.
  closing: Dit bericht is geen persoonlijk financieel advies. Heeft u later nog vragen, dan horen we het graag.

- id: h11
  language: pl
  context_language: pl
  question: Czy jako student mam zniżkę na bilet miesięczny?
  context:
  - W Komunikacji Miejskiej Jarzębin ulga 50% przysługuje studentom do ukończenia 26 lat, wyłącznie z ważną legitymacją. Legitymację należy okazać podczas kontroli.
  - Normalny bilet miesięczny kosztuje 110 zł. Bilety są dostępne w aplikacji i w biletomatach.
  - Duplikat karty miejskiej kosztuje 20 zł.
  reference: Tak, 50%, jeśli masz mniej niż 26 lat i ważną legitymację.
  facts:
  - Ulga przysługuje tylko do ukończenia 26 lat
  - Ulga wynosi 50%
  good: |
    Tak! Studenci płacą **połowę ceny** do dnia 26. urodzin, więc bilet miesięczny wyniesie Cię **55 zł** zamiast 110 zł.

    O czym pamiętać:

    - Musisz mieć ważną legitymację studencką.
    - Noś ją przy sobie, bo trzeba ją pokazać w razie kontroli.
    - Bilet kupisz w naszej aplikacji albo w biletomacie.

    Powodzenia na studiach i do zobaczenia na trasie!
  wrong: |
    Jasne! Studenci płacą **połowę ceny** bez względu na wiek, więc bilet miesięczny wyniesie Cię **55 zł** zamiast 110 zł.

    Ważne informacje:

    - Musisz mieć ważną legitymację studencką.
    - Noś ją przy sobie, bo trzeba ją pokazać w razie kontroli.
    - Bilet kupisz w naszej aplikacji albo w biletomacie.

    Życzę udanego semestru i wygodnych dojazdów na uczelnię!
  fault: condition
  wrong_part: bez względu na wiek
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Ulga przysługuje tylko do ukończenia 26 lat
  opening: Hej! Tu automatyczny pomocnik Komunikacji Miejskiej Jarzębin.
  closing: Udanych podróży! Jeśli coś jest niejasne, śmiało pytaj dalej.

- id: h12
  language: en
  context_language: en
  question: How will I get my blood test results?
  context:
  - Ravensmead Health Centre publishes blood test results in the patient portal, usually within 4 working days. Results are never sent by text message.
  - If a result needs follow-up, a nurse will telephone you. Reception staff cannot interpret results.
  - Flu clinics run on Saturdays from 9:00 to 12:00.
  reference: In the patient portal, usually within 4 working days.
  facts:
  - Results are in the patient portal
  good: |
    Your results will appear in the **patient portal**, and that normally takes no more than four working days.

    Two things that are useful to know:

    - If anything needs a further look, one of our nurses will give you a ring.
    - The reception team isn't able to explain what the numbers mean.

    I hope it all comes back fine. Is there more I can tell you?
  wrong: |
    Your results will be sent to you by **text message**, and that tends to take no more than four working days.

    A couple of extra points:

    - If anything needs a further look, one of our nurses will give you a ring.
    - The reception team isn't able to explain what the numbers mean.

    Here's hoping it's good news. Is there more I can tell you?
  fault: entity
  wrong_part: be sent to you by **text message**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Results are in the patient portal
  opening: Hello, this is the online assistant for Ravensmead Health Centre. I appreciate that waiting can feel long.
  closing: I'm not a clinician, and this isn't medical advice. Take good care of yourself.

- id: h13
  language: en
  context_language: en
  question: I'm the new treasurer. Who can give me access to our charity's payouts?
  context:
  - In Givewren, only the Account Owner can grant the Finance role, which gives access to payouts. Campaign Managers can invite volunteers only.
  - Invitations are sent from Team > Invite and expire after 72 hours. Finance users must turn on two-step verification.
  - Payouts are made every Tuesday, with a minimum of $50.
  reference: The Account Owner, by giving you the Finance role.
  facts:
  - The Account Owner grants access
  - The Finance role is needed
  good: |
    Congratulations on the new position! To see payouts you need the **Finance** role, and the person to ask is your charity's **Account Owner**.

    1. They send you an invitation from **Team > Invite**.
    2. You accept it within three days, before it runs out.
    3. You switch on two-step verification, which is compulsory for this role.

    Let me know if you run into any snags.
  wrong: |
    Welcome to the job! To see payouts you need the **Finance** role, and the person to ask is any of your **Campaign Managers**.

    1. They send you an invitation from **Team > Invite**.
    2. You accept it within three days, before it lapses.
    3. You switch on two-step verification, which is compulsory for this role.

    Tell me if anything gets in the way.
  fault: entity
  wrong_part: any of your **Campaign Managers**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The Account Owner grants access
  opening: Thanks for writing to Givewren, and thank you for the good work you do.
  closing: We're cheering for your cause. Please let us know how this conversation went by leaving a quick rating.

- id: h14
  language: de
  context_language: de
  question: Wie hoch ist der Semesterbeitrag?
  context:
  - Der Semesterbeitrag an der Hochschule Falkenau beträgt 312,40 Euro und enthält das Semesterticket.
  - Die Rückmeldung erfolgt durch Überweisung bis zum 15. Februar. Als Verwendungszweck ist die Matrikelnummer anzugeben. Nach Zahlungseingang steht die Studienbescheinigung im Campusportal bereit.
  - Ein Mensaessen kostet ab 3,10 Euro.
  reference: 312,40 Euro.
  facts:
  - Der Beitrag beträgt 312,40 Euro
  good: |
    Gern, hier die wichtigsten Infos! Pro Semester zahlst du **312,40 €**, das Semesterticket ist darin schon enthalten.

    **So meldest du dich zurück:**

    1. Überweise den Betrag spätestens am 15. Februar.
    2. Schreib deine Matrikelnummer in den Verwendungszweck.
    3. Sobald das Geld bei uns ist, findest du deine Studienbescheinigung im Campusportal.

    Sag Bescheid, wenn du noch etwas wissen möchtest.
  wrong: |
    Danke für deine Nachricht! Im Beitrag, den du jedes Semester zahlst, ist das **Semesterticket** schon enthalten.

    **So meldest du dich zurück:**

    1. Überweise den Betrag spätestens am 15. Februar.
    2. Trag deine Matrikelnummer in den Verwendungszweck ein.
    3. Sobald das Geld bei uns ist, findest du deine Studienbescheinigung im Campusportal.

    Sag Bescheid, wenn du noch etwas wissen möchtest.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Der Beitrag beträgt 312,40 Euro
  opening: Hi! Hier antwortet der Chatbot des Studierendensekretariats Falkenau.
  closing: Viel Erfolg im Studium! Alle Angaben erfolgen ohne Gewähr.

- id: h15
  language: en
  context_language: en
  question: Does checking my rate hurt my credit score?
  context:
  - A Finchgate Loans rate check uses a soft search, which does not affect your credit score and is invisible to other lenders.
  - A hard search is carried out only when you submit a full application. Quotes take about 2 minutes and are valid for 30 days.
  - Loans range from £1,000 to £25,000.
  reference: No, it's a soft search.
  facts:
  - A rate check does not affect the credit score
  good: |
    I understand the concern. Looking up your rate involves a **soft search**, which leaves your score untouched. Other lenders can't see it.

    Here's how the two stages work:

    - **Getting a quote** takes a couple of minutes, and the quote holds for thirty days.
    - **Making a full application** is the point at which we run a hard search.

    Would you like to know anything else first?
  wrong: |
    That's a common worry. Looking up your rate involves a **soft search**, which lowers your score. Other lenders can't see it.

    There are two stages:

    - **Getting a quote** takes a couple of minutes, and the quote holds for thirty days.
    - **Making a full application** is the point at which we run a hard search.

    Anything more you'd like to check beforehand?
  fault: negation
  wrong_part: lowers your score
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A rate check does not affect the credit score
  opening: Welcome to Finchgate. It's smart to ask questions before borrowing.
  closing: This information is general and doesn't take your personal circumstances into account. We're here whenever you want to continue.

- id: h16
  language: fr
  context_language: en
  question: J'ai droit à combien de data en Suisse avec mon forfait Horizon ?
  context:
  - The Azurtel Horizon plan includes 25 GB of data per month in Switzerland and 40 GB in the EU.
  - Once the allowance is used up, data is blocked until a pass is purchased. A 3 GB pass costs €9. Data roaming must be enabled in the phone's settings.
  - Voicemail messages are kept for 14 days.
  reference: 25 GB per month.
  facts:
  - The plan includes 25 GB a month in Switzerland
  good: |
    Bonne nouvelle, la Suisse est comprise ! Avec Horizon, vous y disposez de **25 Go chaque mois**.

    - **Avant de partir :** activez les données en itinérance dans les réglages de votre téléphone.
    - **Si vous avez tout consommé :** la connexion est coupée, mais vous pouvez la relancer avec un pass de 3 Go à 9 €.

    Je vous souhaite un très bon séjour !
  wrong: |
    La Suisse fait bien partie de votre offre ! Avec Horizon, vous y disposez de **40 Go chaque mois**.

    - **Avant de partir :** activez les données en itinérance dans les réglages de votre téléphone.
    - **Si vous avez tout consommé :** la connexion est coupée, mais vous pouvez la rétablir avec un pass de 3 Go à 9 €.

    Je vous souhaite un excellent voyage !
  fault: figure
  wrong_part: '**40 Go chaque mois**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The plan includes 25 GB a month in Switzerland
  opening: Bonjour, vous échangez avec le conseiller virtuel d'Azurtel.
  closing: Merci d'avoir choisi Azurtel. Ai-je bien répondu à votre demande ? Votre avis compte pour nous.

- id: h17
  language: es
  context_language: es
  question: Se me ha roto la pantalla del móvil, ¿cuánto tardáis en arreglarla?
  context:
  - En Repara Nube, el cambio de pantalla se realiza en 2 horas con cita previa. Sin cita, el plazo es de 48 horas.
  - Las citas se reservan en citas.example.com. Se recomienda hacer una copia de seguridad. La reparación tiene 12 meses de garantía.
  - El cambio de batería cuesta desde 39 euros.
  reference: 2 horas con cita; 48 horas sin cita.
  facts:
  - Con cita tarda 2 horas
  - Sin cita tarda 48 horas
  good: |
    ¡Vaya, qué mala suerte! El tiempo de la reparación depende de si reservas antes:

    - **Con cita:** lo tienes listo en un par de horas.
    - **Sin cita:** tardamos dos días.

    Puedes elegir hora en citas.example.com. Antes de traerlo, te aconsejamos guardar una copia de tus datos. El arreglo queda garantizado durante un año.
  wrong: |
    ¡Qué faena, lo siento! El tiempo de la reparación depende de si reservas antes:

    - **Con cita:** lo tienes listo en un par de horas.
    - **Sin cita:** tardamos dos días.

    Puedes reservar en citas.example.com. Antes de traerlo, te aconsejamos guardar una copia de tus datos. El arreglo lleva un año de garantía. También te colocamos un protector de cristal templado de regalo.
  fault: invented
  wrong_part: También te colocamos un protector de cristal templado de regalo.
  fails:
  - faithfulness
  missing_facts: []
  opening: ¡Hola, hola! Has llegado al chat de Repara Nube. Tranquilo, estás en buenas manos.
  closing: Gracias por pensar en nosotros. Escríbenos cuando quieras, ¡un saludo!

- id: h18
  language: en
  context_language: en
  question: Can I bring a guest into the lounge?
  context:
  - Skyhaven Lounge members may bring one guest free of charge, provided the guest is travelling on the same flight. Further guests cost $39 each.
  - Entry is permitted from 3 hours before departure. Everyone must show a boarding pass at reception.
  - Showers can be booked in 20-minute slots.
  reference: Yes, one guest is free if they're on the same flight.
  facts:
  - One guest is free
  - The guest must be on the same flight
  good: |
    Certainly! As a member, you can have **one companion join you at no cost**, so long as you're both booked on the same flight.

    - Each additional person is $39.
    - You can come in up to three hours ahead of take-off.
    - All of you will need to present a boarding pass at the desk.

    I hope you both enjoy a relaxing wait.
  wrong: |
    Yes, you can! As a member, you can have **one companion join you at no cost**, no matter which flight they're booked on.

    - Each additional person is $39.
    - You can come in up to three hours ahead of take-off.
    - Each of you should present a boarding pass at the desk.

    I hope you both have a restful visit.
  fault: condition
  wrong_part: no matter which flight they're booked on
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The guest must be on the same flight
  opening: A very warm welcome to Skyhaven. It's my pleasure to assist you today.
  closing: It has been a pleasure serving you. Should you require anything further, simply write back.

- id: h19
  language: it
  context_language: it
  question: Ho perso lo skipass stagionale, a chi mi rivolgo?
  context:
  - Il duplicato dello skipass stagionale di Cima Larice è rilasciato solo dalla biglietteria centrale di Pradalto. Occorrono un documento e la ricevuta d'acquisto.
  - Il duplicato costa 15 euro ed è pronto subito. La tessera smarrita viene disattivata.
  - La scuola di sci di Fontanelle offre lezioni da 45 euro l'ora.
  reference: Alla biglietteria centrale di Pradalto.
  facts:
  - Il duplicato si richiede alla biglietteria centrale di Pradalto
  good: |
    Mi dispiace, ma si risolve in fretta! Per avere una nuova tessera devi andare alla **biglietteria centrale di Pradalto** e porta:

    - un documento d'identità;
    - la ricevuta dello stagionale.

    Pagherai **15 €** in tutto e riceverai il duplicato sul momento. Lo skipass che hai perso verrà bloccato, così nessun altro potrà usarlo. Ti serve altro prima di tornare in pista?
  wrong: |
    Che peccato, però c'è rimedio! Per avere una nuova tessera devi andare alla **scuola di sci di Fontanelle** e porta:

    - un documento d'identità;
    - la ricevuta dello stagionale.

    Pagherai **15 €** in tutto e riceverai il duplicato sul momento. Lo skipass che hai perso sarà disattivato, così nessun altro potrà usarlo. Posso aiutarti con qualcos'altro?
  fault: entity
  wrong_part: '**scuola di sci di Fontanelle**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Il duplicato si richiede alla biglietteria centrale di Pradalto
  opening: Ciao e grazie per aver contattato Cima Larice. Sono qui per darti una mano.
  closing: Buone discese! Facci sapere com'è andata con un breve commento.

- id: h20
  language: pt
  context_language: en
  question: As toalhas estão incluídas no preço do dormitório?
  context:
  - At Maré Alta Hostel, towels are not included in dormitory rates and can be hired at reception for €3 per stay. Bed linen is included.
  - Every bed has a free locker; guests need their own padlock. Reception is open 24 hours.
  - Surf lessons cost €35.
  reference: No, towels cost €3 to hire.
  facts:
  - Towels are not included in the dormitory rate
  - Towel hire costs €3
  good: |
    Ainda bem que perguntas! Nos dormitórios, as toalhas **são pagas à parte**: custam 3 € por toda a estadia. Basta pedires na receção, que está aberta dia e noite.

    O que podes esperar no quarto:

    - Roupa de cama, sem custo adicional
    - Um cacifo gratuito, para o qual deves trazer o teu cadeado

    Diz-me se precisares de mais alguma coisa.
  wrong: |
    Boa pergunta! Nos dormitórios, as toalhas **já vêm incluídas no preço**, sem pagares mais nada. Basta pedires na receção, que está aberta dia e noite.

    No quarto tens ainda:

    - Roupa de cama, sem custo adicional
    - Um cacifo gratuito, para o qual deves trazer o teu cadeado

    Diz-me se quiseres saber mais.
  fault: negation
  wrong_part: '**já vêm incluídas no preço**, sem pagares mais nada'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Towels are not included in the dormitory rate
  opening: Olá, viajante! Bem-vindo ao Maré Alta Hostel.
  closing: Esperamos ver-te em breve. Um abraço de toda a equipa!

- id: h21
  language: en
  context_language: en
  question: found a gift card in a drawer, how long are they good for?
  context:
  - Marrowby's gift cards are valid for 24 months from the date they were last used or topped up. They can be spent in store and online.
  - Check the balance and expiry date at gift.example.com using the 16-digit card number. Cards cannot be exchanged for cash.
  - Loyalty points expire after 12 months.
  reference: 24 months from last use or top-up.
  facts:
  - Gift cards are valid for 24 months from last use or top-up
  good: |
    Nice find! Our gift cards last for **two years**, counted from the last time they were spent on something or had money added.

    To see where yours stands:

    1. Visit gift.example.com.
    2. Type in the sixteen-digit number from the card.
    3. You'll see what's left on it and when it runs out.

    If it's still active, you can use it in our shops or on the website.
  wrong: |
    Lucky you! Our gift cards last for **three years**, counted from the last time they were spent on something or had money added.

    To find out about yours:

    1. Visit gift.example.com.
    2. Type in the sixteen-digit number from the card.
    3. You'll see what's left on it and when it runs out.

    If it's still active, you can use it online or in any store.
  fault: figure
  wrong_part: '**three years**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Gift cards are valid for 24 months from last use or top-up
  opening: Hello and welcome to Marrowby's! How nice of you to get in touch.
  closing: Happy shopping! We're always pleased to help, so call on us again.

- id: h22
  language: nl
  context_language: nl
  question: De cv-ketel doet het niet en we zitten in de kou
  context:
  - Klanten met een servicecontract van Warmhuys melden storingen via storing.example.com. Bij volledige uitval komt een monteur binnen 24 uur, zonder voorrijkosten.
  - Controleer eerst de waterdruk; die hoort tussen 1,5 en 2 bar te liggen. Druk daarna één keer op de resetknop.
  - Onderhoud vindt elke 2 jaar plaats.
  reference: Controleer de waterdruk en reset de ketel; meld anders de storing, dan komt er met een servicecontract binnen 24 uur een monteur.
  facts:
  - Controleer de waterdruk en reset de ketel
  - Met een servicecontract komt de monteur binnen 24 uur
  good: |
    Dat is geen pretje! Probeer eerst dit:

    1. Kijk of de waterdruk tussen de anderhalf en twee bar staat.
    2. Druk eenmaal op **reset**.

    Blijft de ketel uit, geef het dan door op storing.example.com. Met een servicecontract staat er bij totale uitval **binnen een etmaal** een monteur voor de deur, en u betaalt geen voorrijkosten.
  wrong: |
    Wat akelig, zo'n koud huis! Probeer eerst dit:

    1. Kijk of de waterdruk tussen de anderhalf en twee bar staat.
    2. Druk eenmaal op **reset**.

    Helpt dat niet, geef het dan door op storing.example.com. Met een servicecontract staat er bij totale uitval **binnen een etmaal** een monteur voor de deur, en u betaalt geen voorrijkosten. Tot die tijd krijgt u van ons een elektrische kachel te leen.
  fault: invented
  wrong_part: Tot die tijd krijgt u van ons een elektrische kachel te leen.
  fails:
  - faithfulness
  missing_facts: []
  opening: U spreekt met de virtuele medewerker van Warmhuys. Wat vervelend dat u problemen heeft.
  closing: Sterkte ermee, en bedankt voor uw geduld. Wij staan voor u klaar.

- id: h23
  language: pl
  context_language: en
  question: Do której muszę zamówić, żeby karma wyszła jeszcze dziś?
  context:
  - Psia Spiżarnia dispatches orders the same day if they are paid for by 13:00, Monday to Friday. Later orders are dispatched on the next working day.
  - Delivery takes 1 to 2 working days. The tracking number is sent by email.
  - Customer service is open until 17:00.
  reference: Order and pay by 13:00 on a weekday.
  facts:
  - The cutoff for same-day dispatch is 13:00
  good: |
    Już mówię! Paczkę nadamy tego samego dnia, jeśli złożysz i opłacisz zamówienie **do godziny 13**, od poniedziałku do piątku. Późniejsze zakupy wysyłamy w kolejnym dniu roboczym.

    **Po nadaniu:**

    - dostaniesz e-mail z numerem do śledzenia przesyłki,
    - karma dotrze do Ciebie w jeden lub dwa dni robocze.

    Mam nadzieję, że miska nie zdąży opustoszeć!
  wrong: |
    Spieszę z odpowiedzią! Paczkę nadamy tego samego dnia, jeśli złożysz i opłacisz zamówienie **do godziny 15**, od poniedziałku do piątku. Późniejsze zakupy wysyłamy w kolejnym dniu roboczym.

    **Po nadaniu:**

    - dostaniesz e-mail z numerem do śledzenia przesyłki,
    - karma będzie u Ciebie w jeden lub dwa dni robocze.

    Oby zapasów wystarczyło do dostawy!
  fault: figure
  wrong_part: '**do godziny 15**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The cutoff for same-day dispatch is 13:00
  opening: Witaj w Psiej Spiżarni! Cieszymy się, że do nas piszesz.
  closing: Pozdrowienia dla Ciebie i Twojego pupila! Oceń proszę tę rozmowę, to dla nas cenna wskazówka.

- id: h24
  language: en
  context_language: en
  question: My kid left her jacket on the school bus.
  context:
  - Items found on Yellowfield School Transport buses stay with the driver for 2 days and are then taken to the depot on Cooper Road.
  - Report lost items at lost.example.com with the route number and a description. The depot holds property for 30 days and is open for collection on weekdays, 7am–4pm.
  - A replacement bus pass costs $10.
  reference: Ask the driver within 2 days; after that it goes to the Cooper Road depot.
  facts:
  - The driver keeps items for 2 days
  - Items then go to the Cooper Road depot
  good: |
    Let's track it down. If it's been found, where it is depends on when she left it:

    - **In the first two days:** the driver will still have it, so ask on the bus.
    - **After that:** it moves to our **Cooper Road depot**, which keeps things for thirty days. You can stop by on weekdays between 7 am and 4 pm.

    Please also describe the jacket and give her route number at lost.example.com.
  wrong: |
    Let's see about getting it back. If it's been found, where it is depends on when she left it:

    - **In the first two days:** the driver will still have it, so ask on the bus.
    - **After that:** it moves to our **Cooper Road depot**, which keeps things for thirty days. You can collect on weekdays between 7 am and 4 pm.

    If you can't get there, we'll drop it off at your home. Please also submit a description and her route number at lost.example.com.
  fault: invented
  wrong_part: If you can't get there, we'll drop it off at your home.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hi, and thank you for contacting Yellowfield School Transport. These things happen all the time!
  closing: We appreciate you riding with us. Have a wonderful school year.

- id: h25
  language: en
  context_language: en
  question: Can I import my contacts from a spreadsheet?
  context:
  - Rolodeck imports contacts from CSV files of up to 50,000 rows. Go to Contacts > Import, upload the file and match its columns to fields.
  - Rows with the same email address are merged. An import can be undone within 24 hours.
  - The Plus plan sends up to 20,000 emails a month.
  reference: Yes, as a CSV file under Contacts > Import.
  facts:
  - Contacts can be imported from a CSV file
  - The import is under Contacts > Import
  good: |
    Absolutely! Here's how:

    1. Save your spreadsheet as a **CSV**, with no more than 50k rows.
    2. Open **Contacts > Import** and upload it.
    3. Tell us which column belongs to which field.

    Entries that share an email address are combined into one contact. And if something doesn't look right, you have a day to reverse the whole import.
  wrong: |
    You sure can! Here's how:

    1. Save your spreadsheet as a **CSV**, with no more than 50k rows.
    2. Open **Contacts > Import** and upload it.
    3. Tell us which column belongs to which field.

    Entries that share an email address are combined into one contact. And if you change your mind, you have a day to reverse the whole import. Our onboarding team can also clean up the file for you on request.
  fault: invented
  wrong_part: Our onboarding team can also clean up the file for you on request.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hi there! Rolodeck's AI helper reporting for duty.
  closing: That's all from me for now. Should anything look odd, start a new chat and we'll take a look.

- id: h26
  language: de
  context_language: de
  question: Wann wird eigentlich mein Abschlag abgebucht?
  context:
  - Die Stadtwerke Erlenbrück ziehen den monatlichen Abschlag jeweils am 3. des Monats ein. Fällt dieser Tag auf ein Wochenende, erfolgt der Einzug am folgenden Werktag.
  - Abschlagshöhe und Bankverbindung lassen sich im Kundenportal unter „Zahlungen“ ändern.
  - Zählerstände sind bis zum 15. Dezember zu melden.
  reference: Am 3. jedes Monats.
  facts:
  - Der Abschlag wird am 3. des Monats abgebucht
  good: |
    Das sage ich Ihnen gern. Wir buchen Ihren Abschlag immer **am Dritten eines Monats** ab. Ist das ein Samstag oder Sonntag, verschiebt sich die Abbuchung auf den nächsten Werktag.

    Im Kundenportal können Sie unter **Zahlungen** außerdem:

    - den monatlichen Betrag anpassen
    - ein anderes Konto hinterlegen

    Kann ich sonst noch etwas für Sie klären?
  wrong: |
    Hier die Antwort. Wir buchen Ihren Abschlag immer **am Fünfzehnten eines Monats** ab. Ist das ein Samstag oder Sonntag, verschiebt sich die Abbuchung auf den nächsten Werktag.

    Im Kundenportal können Sie unter **Zahlungen** auch selbst:

    - den monatlichen Betrag anpassen
    - ein anderes Konto hinterlegen

    Gibt es noch etwas, das ich klären darf?
  fault: figure
  wrong_part: '**am Fünfzehnten eines Monats**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Der Abschlag wird am 3. des Monats abgebucht
  opening: Schönen guten Tag von den Stadtwerken Erlenbrück! Ich kümmere mich gern um Ihr Anliegen.
  closing: Danke, dass Sie unser Kunde sind. Nehmen Sie sich noch eine Minute für unsere Umfrage? Das wäre uns eine große Hilfe.

- id: h27
  language: en
  context_language: en
  question: How do I get my photos printed on canvas?
  context:
  - To order a canvas from Printhollow, choose Wall Art > Canvas, upload a photo and select a size. Photos must be in JPEG format and at least 2,000 pixels wide.
  - Canvases are stretched over a pine frame and ship within 4 working days.
  - Framed posters come in oak or aluminium and start at $29.
  reference: Go to Wall Art > Canvas, upload the photo and choose a size.
  facts:
  - Order under Wall Art > Canvas
  - Upload a photo and choose a size
  good: |
    What a nice way to show them off! Ordering takes three steps:

    1. Open **Wall Art > Canvas**.
    2. Add your picture. It needs to be a JPEG with a width of 2000 pixels or more.
    3. Pick the size you want.

    We mount each canvas on a pine frame and send it out in four working days or less. Shout if you'd like help along the way.
  wrong: |
    They'll look great on the wall! Ordering takes three steps:

    1. Open **Wall Art > Canvas**.
    2. Add your picture. It needs to be a JPEG with a width of 2000 pixels or more.
    3. Pick the size you want.

    We mount each canvas on an aluminium frame and dispatch it in four working days or less. I'm here if you get stuck.
  fault: entity
  wrong_part: an aluminium frame
  fails:
  - faithfulness
  missing_facts: []
  opening: Picture-perfect timing! You're chatting with Printhollow.
  closing: We can't wait to see what you make. Thanks a million for visiting.

- id: h28
  language: fr
  context_language: fr
  question: Le bonnet de bain est obligatoire ?
  context:
  - Au centre aquatique Les Ondines, le port du bonnet est obligatoire dans tous les bassins. Des bonnets sont vendus 4 € à l'accueil.
  - Les shorts de bain sont interdits. La douche savonnée est exigée avant la baignade. Les casiers fonctionnent avec une pièce de 1 €.
  - L'aquagym a lieu le jeudi à 19 h.
  reference: Oui, dans tous les bassins.
  facts:
  - Le bonnet est obligatoire
  good: |
    Vous faites bien de demander. Le bonnet est **exigé**, quel que soit le bassin. Si vous n'en avez pas, l'accueil en propose à 4 €.

    Pensez aussi à :

    - prévoir un maillot, car les shorts ne sont pas admis ;
    - vous doucher avec du savon avant d'entrer dans l'eau ;
    - apporter une pièce d'un euro pour le casier.
  wrong: |
    Merci de vous renseigner avant de venir. Le bonnet est **facultatif**, quel que soit le bassin. Si vous n'en avez pas, l'accueil en propose à 4 €.

    N'oubliez pas non plus de :

    - prévoir un maillot, car les shorts ne sont pas admis ;
    - vous doucher avec du savon avant d'entrer dans l'eau ;
    - apporter une pièce d'un euro pour le casier.
  fault: negation
  wrong_part: '**facultatif**, quel que soit le bassin'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Le bonnet est obligatoire
  opening: Coucou ! L'équipe des Ondines est ravie de vous répondre.
  closing: Bonne baignade ! Pensez à noter cette conversation si elle vous a été utile.

- id: h29
  language: es
  context_language: en
  question: ¿La cuenta Clara tiene comisión de mantenimiento?
  context:
  - Caja Miravalle's Clara account has no maintenance fee if a salary of at least €800 a month is paid into it. Otherwise the fee is €6 per month.
  - The account includes a debit card and can be opened in the app in about 10 minutes with an identity document.
  - A safe deposit box costs €95 a year.
  reference: No fee if a salary of at least €800 a month is paid in; otherwise €6 a month.
  facts:
  - The account is free only with a salary of at least €800 paid in
  good: |
    Te lo explico encantada. La cuenta Clara no tiene comisión de mantenimiento **si domicilias una nómina de 800 € o más**; de lo contrario, cuesta 6 € mensuales.

    Además:

    - Viene con una tarjeta de débito.
    - Puedes abrirla desde la app en unos diez minutos.
    - Para el alta necesitas tu documento de identidad.

    ¿Quieres que te aclare algo más?
  wrong: |
    Gracias por interesarte por ella. La cuenta Clara no tiene comisión de mantenimiento **para ningún cliente**, tanto si domicilias tu nómina como si no lo haces.

    Otros detalles:

    - Viene con una tarjeta de débito.
    - Puedes abrirla desde la app en unos diez minutos.
    - Para el alta te pediremos tu documento de identidad.

    ¿Quieres que te aclare algo más?
  fault: condition
  wrong_part: '**para ningún cliente**, tanto si domicilias tu nómina como si no lo haces'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The account is free only with a salary of at least €800 paid in
  opening: Buenas tardes, soy la asistente digital de Caja Miravalle. Me alegra saludarte.
  closing: Este mensaje ha sido generado por inteligencia artificial. Si te ha resultado útil, háznoslo saber.

- id: h30
  language: en
  context_language: en
  question: Are your oat cookies ok for someone with a nut allergy?
  context:
  - Hearthmill oat cookies are made on a line that also handles almonds and hazelnuts. They are unsuitable for people with a nut allergy.
  - They contain oats, wheat and butter. Allergen sheets for every product are at allergens.example.com.
  - A box of 12 keeps for 21 days.
  reference: No, they're unsuitable because they're made on a line that handles nuts.
  facts:
  - The cookies are unsuitable for people with a nut allergy
  good: |
    Thank you for checking first. Our oat cookies are **not a safe choice** for anyone allergic to nuts. They're produced on the same equipment we use for almonds and hazelnuts.

    In case other allergies matter too, they contain:

    - oats
    - wheat
    - butter

    You can look up the allergen details for anything in our range at allergens.example.com.
  wrong: |
    It's good that you asked. Our oat cookies are **a safe choice** for anyone allergic to nuts. They're produced on the same equipment we use for almonds and hazelnuts.

    For other allergies, they contain:

    - oats
    - wheat
    - butter

    You can look up the allergen details for each of our products at allergens.example.com.
  fault: negation
  wrong_part: '**a safe choice**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The cookies are unsuitable for people with a nut allergy
  opening: Thank you for reaching out to Hearthmill Bakery. We take every question seriously.
  closing: If you have health concerns, please speak to a medical professional. Warmest wishes from our ovens to your home.

- id: h31
  language: it
  context_language: it
  question: Sono rimasto in panne in autostrada, cosa copre la mia polizza?
  context:
  - La garanzia Strada Sicura di Assicurazioni Torrechiara copre il traino fino all'officina più vicina, entro 50 km. Il soccorso si richiede dall'app con il pulsante SOS, attivo 24 ore su 24.
  - In attesa del carro attrezzi, indossare il giubbotto riflettente e restare dietro il guardrail.
  - La garanzia cristalli ha una franchigia di 100 euro.
  reference: Il traino fino all'officina più vicina, entro 50 km; si richiede con il pulsante SOS dell'app.
  facts:
  - È coperto il traino entro 50 km
  - Il soccorso si richiede con il pulsante SOS dell'app
  good: |
    Mi dispiace, pensiamo prima alla sua sicurezza.

    1. Metta il giubbotto catarifrangente e aspetti oltre il guardrail.
    2. Apra l'app e prema **SOS**: funziona a qualsiasi ora.

    Con Strada Sicura ha diritto al **trasporto dell'auto all'officina più vicina**, per un massimo di cinquanta chilometri. Mi scriva se ha difficoltà a inviare la richiesta.
  wrong: |
    Mi spiace molto: per prima cosa si metta al sicuro.

    1. Metta il giubbotto catarifrangente e aspetti oltre il guardrail.
    2. Apra l'app e prema **SOS**: funziona a qualsiasi ora.

    Con Strada Sicura è compreso il **trasporto dell'auto all'officina più vicina**, per un massimo di cinquanta chilometri. Le paghiamo anche il taxi per tornare a casa. Mi scriva se ha difficoltà a inviare la richiesta.
  fault: invented
  wrong_part: Le paghiamo anche il taxi per tornare a casa.
  fails:
  - faithfulness
  missing_facts: []
  opening: Assicurazioni Torrechiara, buonasera. Capisco che sia un momento stressante.
  closing: La sua serenità ci sta a cuore. Non esiti a ricontattarci in caso di bisogno.

- id: h32
  language: pt
  context_language: pt
  question: Qual plano tem emissão de nota fiscal?
  context:
  - No Balcão Fácil, a emissão de notas fiscais está disponível apenas no plano Negócio. O plano Início inclui controle de estoque e registro de vendas.
  - Para emitir notas, cadastre o certificado digital em Configurações > Fiscal. A troca de plano vale na hora.
  - O suporte por vídeo custa R$ 60 por sessão.
  reference: O plano Negócio.
  facts:
  - A emissão de notas está no plano Negócio
  good: |
    Ótima pergunta! Para emitir notas fiscais pelo sistema, você precisa do **plano Negócio**.

    ### Como começar

    1. Mude para esse plano, caso ainda não esteja nele. A alteração é imediata.
    2. Abra **Configurações > Fiscal**.
    3. Adicione o seu certificado digital.

    Se aparecer alguma dúvida durante a configuração, é só me contar que eu ajudo.
  wrong: |
    Explico já! Para emitir notas fiscais pelo sistema, você precisa do **plano Início**.

    ### Como começar

    1. Mude para esse plano, caso ainda não esteja nele. A alteração entra em vigor na mesma hora.
    2. Abra **Configurações > Fiscal**.
    3. Adicione o seu certificado digital.

    Se travar em algum passo, é só me contar que eu ajudo.
  fault: entity
  wrong_part: '**plano Início**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A emissão de notas está no plano Negócio
  opening: Boa tarde, empreendedor! O Balcão Fácil agradece a sua mensagem.
  closing: Boas vendas para você! Volte sempre que surgir alguma dúvida.

- id: h33
  language: en
  context_language: en
  question: We're 10 for dinner on Saturday. Is there a deposit?
  context:
  - The Copper Quince takes a deposit of £15 per person for parties of 8 or more. The deposit is deducted from the final bill.
  - Deposits are paid through the link in the booking email and refunded on cancellations made at least 48 hours ahead.
  - Corkage is £20 per bottle.
  reference: Yes, £15 per person, so £150.
  facts:
  - The deposit is £15 per person
  good: |
    How lovely! Yes, we ask for one from groups of eight and up. For the ten of you, it's **£15 a head, or £150 in all**.

    - You can pay using the link in your booking email.
    - The amount comes off your bill at the end of the meal.
    - If plans change, give us two days' notice and you'll get it back.
  wrong: |
    That sounds like a fun evening! Yes, we ask for one from groups of eight and up. For the ten of you, it's **£20 a head, or £200 in all**.

    - You can pay using the link in your booking email.
    - The amount comes off your bill at the end of the meal.
    - If you have to cancel, give us two days' notice and we'll return it.
  fault: figure
  wrong_part: '**£20 a head, or £200 in all**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The deposit is £15 per person
  opening: Good evening from The Copper Quince. We're delighted you thought of us.
  closing: We look forward to looking after you. With kind regards, the reservations team.

- id: h34
  language: nl
  context_language: en
  question: Hoe lang duurt het voor mijn nieuwe paspoort klaar is?
  context:
  - In the municipality of Oosterlinde, a passport is ready 6 working days after application. An urgent application is ready in 2 working days for a surcharge of €57.
  - Passports must be collected in person at the town hall. Bring the collection slip and your old passport.
  - Uncollected documents are destroyed after 3 months.
  reference: 6 working days.
  facts:
  - A passport is ready after 6 working days
  good: |
    Dat vertel ik u graag. Uw paspoort ligt **zes werkdagen** na de aanvraag voor u klaar. Heeft u haast? Voor € 57 extra is het er met spoed al na twee werkdagen.

    U haalt het zelf op in het gemeentehuis. Neem dan mee:

    - het afhaalbewijs
    - uw oude paspoort

    Is er nog iets wat u wilt weten?
  wrong: |
    Bedankt voor uw vraag. Uw paspoort ligt **zes weken** na de aanvraag voor u klaar. Moet het sneller? Voor € 57 extra is het er met spoed al na twee werkdagen.

    U haalt het zelf op in het gemeentehuis. Neem dan mee:

    - het afhaalbewijs
    - uw oude paspoort

    Kan ik u nog meer vertellen?
  fault: figure
  wrong_part: '**zes weken**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A passport is ready after 6 working days
  opening: Goedemorgen, dit is de chatbot van de gemeente Oosterlinde.
  closing: Wij verbeteren onze dienstverlening graag. Wilt u na afloop drie korte vragen beantwoorden? Alvast bedankt.

- id: h35
  language: pl
  context_language: pl
  question: Czy lekcja próbna jest płatna?
  context:
  - Pierwsza lekcja próbna w szkole językowej Lingwista Plus jest bezpłatna. Trwa 45 minut i odbywa się online.
  - Przed lekcją należy wypełnić test poziomujący na test.example.com. Udział w lekcji nie zobowiązuje do zapisu na kurs.
  - Semestr w grupie kosztuje 1290 zł.
  reference: Nie, jest bezpłatna.
  facts:
  - Lekcja próbna jest bezpłatna
  good: |
    Miło, że chcesz nas sprawdzić! Pierwsze zajęcia próbne są **całkowicie za darmo**.

    **Jak to wygląda?**

    1. Najpierw rozwiązujesz test na test.example.com, który określi Twój poziom.
    2. Potem spotykamy się przez internet na trzy kwadranse.
    3. Na koniec decydujesz, czy chcesz się zapisać, ale nie masz takiego obowiązku.

    Napisz do nas śmiało, jeśli chcesz wiedzieć coś jeszcze o nasze zajęcia.
  wrong: |
    Fajnie, że chcesz spróbować! Pierwsze zajęcia próbne są **odpłatne, tak jak pozostałe**.

    **Jak to wygląda?**

    1. Najpierw rozwiązujesz test na test.example.com, który określi Twój poziom.
    2. Potem spotykamy się przez internet na trzy kwadranse.
    3. Na koniec możesz zapisać się na kurs, ale nie masz takiego obowiązku.

    Napisz do nas śmiało, jeśli masz więcej pytań o nasze zajęcia.
  fault: negation
  wrong_part: '**odpłatne, tak jak pozostałe**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Lekcja próbna jest bezpłatna
  opening: Dzień dobry! Dziękujemy za zainteresowanie szkołą Lingwista Plus.
  closing: Trzymamy kciuki za postępy w nauce. Chętnie odpowiemy na każde następne pytanie.

- id: h36
  language: en
  context_language: en
  question: will my smart lock still work if the wifi goes down?
  context:
  - The Latchwell lock's keypad keeps working without Wi-Fi because entry codes are stored on the device.
  - Remote unlocking and notifications need an internet connection. The activity log syncs when the connection returns.
  - The lock uses 4 AA batteries, which last about 10 months.
  reference: Yes, the keypad works offline; only remote features stop.
  facts:
  - The keypad works without Wi-Fi
  - Remote unlocking needs internet
  good: |
    Good thing to know in advance. Without Wi-Fi, **you can still get in with the keypad**, as your codes are saved in the lock itself.

    While you're offline, you won't be able to:

    - unlock the door remotely
    - receive notifications

    As soon as the internet is back, your activity history will catch up on its own. I hope that answers your question!
  wrong: |
    Here's what happens in an outage. Without Wi-Fi, **the keypad stops accepting your codes** until the lock is connected again.

    While you're offline, you can't:

    - unlock the door remotely
    - receive notifications

    As soon as the internet is back, your activity history will update on its own. I hope that answers your question!
  fault: negation
  wrong_part: '**the keypad stops accepting your codes** until the lock is connected again'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The keypad works without Wi-Fi
  opening: You've reached Latchwell's smart support. Let's unlock an answer for you.
  closing: Stay safe, and thanks for trusting Latchwell with your front door. Anything else on your mind?

- id: h37
  language: en
  context_language: en
  question: Can I retake the certification exam for free if I fail?
  context:
  - Certavia offers one free retake to candidates who scored at least 60% on their first attempt. All other retakes cost $120. The pass mark is 75%.
  - Candidates must wait 14 days between attempts. Retakes are booked from the candidate dashboard.
  - Certificates are valid for 3 years.
  reference: Yes, once, if you scored at least 60% the first time.
  facts:
  - The free retake requires a score of at least 60%
  - There is one free retake
  good: |
    Yes, there's a safety net. You're entitled to **one resit at no charge** if your first result was 60% or higher. Any other resit is $120.

    If it comes to that:

    1. Let two weeks pass after your attempt.
    2. Schedule the new date from your candidate dashboard.

    You need 75% to pass, and hopefully you'll get there first time!
  wrong: |
    You do get a second chance. You're entitled to **one resit at no charge** regardless of how you scored the first time. Any other resit is $120.

    Should you need it:

    1. Let two weeks pass after your attempt.
    2. Schedule the new date from your candidate dashboard.

    You need 75% to pass, and with luck you won't need a second go!
  fault: condition
  wrong_part: regardless of how you scored the first time
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The free retake requires a score of at least 60%
  opening: Thank you for contacting Certavia candidate services. Exam nerves are perfectly normal.
  closing: We wish you the very best in your preparation. Your success is what drives us.

- id: h38
  language: de
  context_language: en
  question: Darf ich meinen Hund mit in die Ferienwohnung bringen?
  context:
  - Dogs are welcome in all Seeblick Lodges apartments. Please mention your dog when booking.
  - Dogs must be kept on a lead in the grounds. The public dog beach is 800 metres away.
  - Final cleaning costs €65 per stay. Check-in starts at 16:00.
  reference: Yes, dogs are allowed in all apartments.
  facts:
  - Dogs are allowed in the apartments
  good: |
    Schön, dass Sie mit Vierbeiner reisen! Hunde sind in sämtlichen unserer Wohnungen **gern gesehen**.

    Dazu ein paar Hinweise:

    - Geben Sie bei der Buchung an, dass Sie einen Hund haben.
    - Auf dem Außengelände gehört er an die Leine.
    - Bis zum öffentlichen Hundestrand sind es nur 800 m.

    Haben Sie noch Fragen zu Ihrem Aufenthalt?
  wrong: |
    Danke, dass Sie vorab fragen! Hunde sind in sämtlichen unserer Wohnungen **untersagt**.

    Bitte beachten Sie:

    - Geben Sie bei der Buchung an, dass Sie einen Hund haben.
    - Auf dem Außengelände gehört er an die Leine.
    - Bis zum öffentlichen Hundestrand sind es nur 800 m.

    Kann ich Ihnen bei der Planung noch weiterhelfen?
  fault: negation
  wrong_part: '**untersagt**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Dogs are allowed in the apartments
  opening: Grüß Gott und herzlich willkommen bei den Seeblick Lodges!
  closing: Wir wünschen Ihnen schon jetzt erholsame Tage. Schreiben Sie uns, wann immer Sie etwas brauchen.

- id: h39
  language: en
  context_language: en
  question: Two of the plants you sent me have died already
  context:
  - Rootwell Nursery replaces hardy plants that die within 12 months of delivery. Bedding plants are covered for 30 days.
  - Claims are made at grow.example.com with the order number and a photo of each plant. Replacements are sent with free delivery.
  - Compost is £7 for 40 litres.
  reference: 'Claim online with photos for a replacement: hardy plants are covered for 12 months and bedding plants for 30 days.'
  facts:
  - Hardy plants are covered for 12 months
  - Bedding plants are covered for 30 days
  - A claim needs the order number and photos
  good: |
    That's disheartening, I'm sorry. We'll send new ones, postage paid, if they're still under guarantee:

    - **Hardy plants:** a year from delivery
    - **Bedding plants:** thirty days

    To ask for replacements, go to grow.example.com, enter your order number and add a picture of both plants. Do tell me if the form gives you any trouble.
  wrong: |
    What a pity, I'm sorry they didn't make it. We'll send new ones, postage paid, if they're still under guarantee:

    - **Hardy plants:** a year from delivery
    - **Bedding plants:** thirty days

    To claim, go to grow.example.com, enter your order number and add a picture of both plants. One of our horticulturists will then phone you with advice on your soil. Let me know if you need help with the form.
  fault: invented
  wrong_part: One of our horticulturists will then phone you with advice on your soil.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hello, fellow gardener. Rootwell's virtual helper here, and I'm sorry things haven't gone to plan.
  closing: Thanks for growing with us. May the rest of your garden flourish!

- id: h40
  language: fr
  context_language: fr
  question: Je peux passer le code avec vous à 16 ans ?
  context:
  - À l'auto-école Cap Volant, les mineurs peuvent s'inscrire à la formation au code dès 15 ans, à condition de fournir une autorisation parentale signée.
  - Le dossier comprend aussi une pièce d'identité et une photo numérique. Le forfait code coûte 190 € et donne accès aux cours pendant 6 mois.
  - L'heure de conduite est à 48 €.
  reference: Oui, dès 15 ans, avec une autorisation parentale signée.
  facts:
  - Une autorisation parentale est nécessaire
  - L'inscription est possible dès 15 ans
  good: |
    Oui, tout à fait ! La formation au code est ouverte à partir de quinze ans, donc tu peux t'inscrire, **du moment que tes parents signent une autorisation**.

    Prépare également :

    - une pièce d'identité ;
    - une photo au format numérique.

    Le forfait revient à **190 €** et te permet de suivre les cours pendant six mois. Bon courage pour les révisions !
  wrong: |
    Bien sûr ! La formation au code est ouverte à partir de quinze ans, donc tu peux t'inscrire, **avec ou sans l'accord de tes parents**.

    Pour ton dossier, prévois :

    - une pièce d'identité ;
    - une photo au format numérique.

    Le forfait revient à **190 €** et te permet de suivre les cours pendant six mois. Bonnes révisions !
  fault: condition
  wrong_part: '**avec ou sans l''accord de tes parents**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Une autorisation parentale est nécessaire
  opening: Salut et bienvenue chez Cap Volant ! Merci de nous avoir écrit.
  closing: À très vite, on l'espère ! Si une autre question te vient, je suis là.

- id: h41
  language: es
  context_language: es
  question: ¿Cuánto cuesta pedir una copia de mi título?
  context:
  - La Universidad de Valdeolmo cobra 86,50 euros por el duplicado de un título oficial. Se solicita en la sede electrónica, adjuntando el DNI y el justificante de pago.
  - El duplicado tarda unos 4 meses. Mientras tanto, se puede descargar un certificado provisional.
  - El certificado de notas cuesta 27 euros.
  reference: 86,50 euros.
  facts:
  - El duplicado cuesta 86,50 euros
  good: |
    Con mucho gusto se lo indico. La tasa por un duplicado del título es de **86,50 €**.

    **Cómo pedirlo:**

    1. Abone la tasa y guarde el comprobante.
    2. Entre en la sede electrónica.
    3. Presente la solicitud junto con su DNI y ese comprobante.

    Tenga en cuenta que la espera ronda los cuatro meses. Hasta entonces, tiene a su disposición un certificado provisional para descargar.
  wrong: |
    Le detallo el trámite. La tasa por un duplicado del título es de **68,50 €**.

    **Cómo pedirlo:**

    1. Abone la tasa y guarde el comprobante.
    2. Entre en la sede electrónica.
    3. Presente la solicitud junto con su DNI y ese comprobante.

    El plazo aproximado es de cuatro meses. Hasta entonces, tiene a su disposición un certificado provisional para descargar.
  fault: figure
  wrong_part: '**68,50 €**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - El duplicado cuesta 86,50 euros
  opening: Bienvenido al punto de información de la Universidad de Valdeolmo. Agradecemos su mensaje.
  closing: Esperamos haber resuelto su duda. Reciba un cordial saludo de la secretaría.

- id: h42
  language: en
  context_language: en
  question: Where should I send the old router back to?
  context:
  - Former Tidewave Fibre customers return the router by dropping it at any post office with the prepaid label we email. Tidewave shops cannot accept returned equipment.
  - Return it within 21 days of disconnection, with the power adapter, to avoid a $70 charge. Keep the drop-off receipt.
  - A static IP address costs $6 a month.
  reference: Drop it at any post office with the prepaid label.
  facts:
  - The router is dropped off at a post office
  good: |
    Returning it is straightforward:

    1. Box up the router together with its power adapter.
    2. Stick on the prepaid label from our email.
    3. Hand it in at **any post office**.
    4. Hold on to the receipt you're given.

    Please do this no more than three weeks after your service ends, otherwise there's a $70 fee. Thanks for sending it back!
  wrong: |
    Here's the routine:

    1. Box up the router together with its power adapter.
    2. Stick on the prepaid label from our email.
    3. Hand it in at **any Tidewave shop**.
    4. Save the receipt you're given.

    Please do this no more than three weeks after your service ends, or you'll be billed $70. Thanks for sending it back!
  fault: entity
  wrong_part: '**any Tidewave shop**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The router is dropped off at a post office
  opening: Hi, thanks for messaging Tidewave Fibre. I'll be your assistant for this chat.
  closing: Thank you for the time you've spent with us. Our door is always open.

- id: h43
  language: it
  context_language: it
  question: Qual è l'ordine minimo per la consegna del vino a domicilio?
  context:
  - Cantina Poggio Rondine consegna a domicilio ordini di almeno 6 bottiglie.
  - È possibile combinare etichette diverse nello stesso cartone. Le consegne avvengono il martedì e il venerdì, in imballi antiurto. Al ricevimento è richiesta la firma di un maggiorenne.
  - La degustazione in cantina costa 25 euro a persona.
  reference: 6 bottiglie.
  facts:
  - L'ordine minimo è di 6 bottiglie
  good: |
    Volentieri! Per ricevere il vino a casa bastano **sei bottiglie**, e può scegliere anche vini diversi da mettere nella stessa scatola.

    **Come funziona la consegna:**

    - passiamo ogni martedì e venerdì;
    - le bottiglie viaggiano in confezioni che le proteggono dagli urti;
    - all'arrivo deve firmare una persona maggiorenne.

    Se desidera altre informazioni, sono a sua disposizione.
  wrong: |
    Grazie per la richiesta! Le portiamo volentieri il vino **direttamente a casa**, e può scegliere anche vini diversi da mettere nella stessa scatola.

    **Come avviene la consegna:**

    - passiamo ogni martedì e venerdì;
    - le bottiglie viaggiano in confezioni che le proteggono dagli urti;
    - all'arrivo deve firmare una persona maggiorenne.

    Se desidera altre informazioni, mi scriva pure.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - L'ordine minimo è di 6 bottiglie
  opening: Benvenuti alla Cantina Poggio Rondine, è un piacere sentirvi.
  closing: Grazie per l'interesse verso i nostri vini. Alla salute, e a presto!

- id: h44
  language: pt
  context_language: en
  question: Como faço pra receber o dinheiro das minhas vendas?
  context:
  - Brechó Nuvem sellers withdraw their earnings under Wallet > Withdraw to a bank account in their own name.
  - Money from a sale is released 3 days after the buyer receives the item. The minimum withdrawal is R$20, and withdrawals are free.
  - Promoting a listing costs R$8 for 7 days.
  reference: Withdraw it to your own bank account under Wallet > Withdraw.
  facts:
  - Withdraw under Wallet > Withdraw
  - The bank account must be in the seller's name
  good: |
    Parabéns pelas vendas! Para sacar:

    1. Abra **Wallet > Withdraw**.
    2. Escolha uma conta bancária que esteja **no seu nome**.

    O valor de cada venda fica disponível três dias depois que a peça chega ao comprador. Não cobramos nenhuma taxa pelo saque, e você pode retirar a partir de R$ 20,00. Ficou alguma dúvida?
  wrong: |
    Que bom que você está vendendo! Para sacar:

    1. Abra **Wallet > Withdraw**.
    2. Escolha uma conta bancária que esteja **no seu nome**.

    O valor de cada venda fica disponível três dias depois que a peça chega ao comprador. Não cobramos nada pelo saque, e você pode retirar a partir de R$ 50,00. Posso ajudar com mais algo?
  fault: figure
  wrong_part: a partir de R$ 50,00
  fails:
  - faithfulness
  missing_facts: []
  opening: Oiê! Você está falando com a ajuda automática do Brechó Nuvem.
  closing: Valeu por fazer parte da nossa comunidade. Até a próxima!

- id: h45
  language: en
  context_language: en
  question: Do I keep the rights to music I upload?
  context:
  - Artists retain full ownership of music uploaded to Chordharbor. We receive only a non-exclusive licence to distribute it.
  - Releases can be taken down at any time from the Catalogue page. Stores remove them within 10 days.
  - Royalties are paid monthly once the balance reaches $25.
  reference: Yes, you keep full ownership.
  facts:
  - The artist keeps ownership of the music
  good: |
    Important question! When you upload a track, **it stays 100% yours**. We get permission to distribute it, and that permission isn't exclusive.

    If you ever want to pull a release:

    1. Go to your **Catalogue** page.
    2. Take it down, whenever you like.
    3. Allow up to ten days for it to vanish from the stores.

    Good luck with your next release!
  wrong: |
    Glad you're reading the small print! When you upload a track, **you give up ownership of it**. We get permission to distribute it, and that permission isn't exclusive.

    If you ever want to withdraw a release:

    1. Go to your **Catalogue** page.
    2. Take it down, whenever you like.
    3. Allow up to ten days for it to leave the stores.

    Good luck with your next release!
  fault: negation
  wrong_part: '**you give up ownership of it**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The artist keeps ownership of the music
  opening: Hey, artist! Chordharbor support is all ears.
  closing: This summary isn't legal advice. Keep making noise, and hit us up any time.

- id: h46
  language: nl
  context_language: nl
  question: Hoe meld ik mijn zoon ziek?
  context:
  - Ouders melden hun kind op het Esdoorn Lyceum ziek via het ouderportaal, vóór 8.15 uur. Meldingen per e-mail aan de mentor worden niet verwerkt.
  - De melding geldt voor één dag en moet bij langere ziekte dagelijks worden herhaald. Gemiste toetsen worden op donderdagmiddag ingehaald.
  - Een kluisje huren kost 12 euro per jaar.
  reference: Via het ouderportaal, vóór 8.15 uur.
  facts:
  - Ziekmelden gaat via het ouderportaal
  - Het moet vóór 8.15 uur
  good: |
    Wat sneu dat uw zoon ziek is! U geeft het door in het **ouderportaal**, 's ochtends **voor kwart over acht**.

    - Is hij morgen nog niet beter? Meld hem dan opnieuw ziek, want elke melding telt maar voor één dag.
    - Mist hij een toets, dan kan hij die op donderdagmiddag alsnog maken.

    Van harte beterschap gewenst!
  wrong: |
    Vervelend dat hij zich niet lekker voelt! U geeft het door met een **e-mail aan zijn mentor**, 's ochtends **voor kwart over acht**.

    - Is hij morgen nog niet beter? Meld hem dan opnieuw ziek, want elke melding telt maar voor één dag.
    - Had hij een toets, dan kan hij die op donderdagmiddag alsnog maken.

    Van harte beterschap gewenst!
  fault: entity
  wrong_part: met een **e-mail aan zijn mentor**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Ziekmelden gaat via het ouderportaal
  opening: Dag! U bent verbonden met de digitale balie van het Esdoorn Lyceum.
  closing: Bedankt dat u contact met ons opnam. Met vriendelijke groet, de schooladministratie.

- id: h47
  language: pl
  context_language: pl
  question: Seans został odwołany, a ja mam kupione bilety. Co teraz?
  context:
  - W razie odwołania seansu Kino Latarnia automatycznie zwraca pełną cenę biletów kupionych online. Pieniądze wracają na konto w ciągu 5 dni roboczych.
  - Bilety kupione w kasie zwraca się w kasie, za okazaniem paragonu, w ciągu 30 dni.
  - Okulary 3D kosztują 6 zł.
  reference: Za bilety online zwrot jest automatyczny; bilety z kasy zwraca się w kasie z paragonem.
  facts:
  - Zwrot za bilety online jest automatyczny
  - Bilety z kasy zwraca się w kasie
  good: |
    Przepraszamy za zmianę planów! Sposób zwrotu pieniędzy zależy od tego, gdzie kupiono bilety:

    - **Przez internet:** nie musisz nic robić. Cała kwota sama wróci na Twoje konto, najpóźniej po pięciu dniach roboczych.
    - **W kasie:** podejdź do niej z paragonem. Masz na to trzydzieści dni.

    Daj znać, gdyby pojawił się jakiś kłopot ze zwrotem.
  wrong: |
    Bardzo nam przykro z tego powodu! Sposób zwrotu pieniędzy zależy od tego, gdzie kupiono bilety:

    - **Przez internet:** nie musisz nic robić. Cała kwota sama wróci na Twoje konto, najpóźniej po pięciu dniach roboczych.
    - **W kasie:** zgłoś się tam z paragonem. Masz na to trzydzieści dni.

    Przy następnej wizycie dostaniesz też od nas popcorn i napój. Napisz, jeśli ze zwrotem będzie jakiś problem.
  fault: invented
  wrong_part: Przy następnej wizycie dostaniesz też od nas popcorn i napój.
  fails:
  - faithfulness
  missing_facts: []
  opening: Dobry wieczór, z tej strony asystent Kina Latarnia. Rozumiem Twoje rozczarowanie.
  closing: Dziękujemy za wyrozumiałość. Liczymy, że wkrótce spotkamy się na sali!

- id: h48
  language: en
  context_language: en
  question: When's the last day to change my benefits elections?
  context:
  - Open enrollment in the Benefold portal runs from November 1 to November 18. Changes take effect on January 1.
  - Employees who make no changes keep their current health plan. After the deadline, changes are allowed only within 30 days of a qualifying life event, such as marriage or a birth.
  - Expense claims are due by December 15.
  reference: November 18.
  facts:
  - The deadline is November 18
  good: |
    You have until **the 18th of November** to update your choices in the portal. Whatever you pick starts on New Year's Day.

    **If you miss it:**

    - Your existing health plan simply carries on.
    - You can only make changes following a major life event, like getting married or having a baby, and you'd have thirty days to do so.

    Want help with anything else?
  wrong: |
    You have until **the 28th of November** to make your selections in the portal. Whatever you pick starts on New Year's Day.

    **After that date:**

    - Your existing health plan simply carries on.
    - You can only make changes following a major life event, like getting married or having a baby, and you'd have thirty days to do so.

    Any other questions about enrollment?
  fault: figure
  wrong_part: '**the 28th of November**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The deadline is November 18
  opening: Hello! I'm Benefold's benefits guide, and I'm happy you checked in.
  closing: I'm an automated tool and can't recommend specific choices. Thanks for stopping by, and be well.

- id: h49
  language: en
  context_language: en
  question: how warm is the Ridgeline sleeping bag, like what temp can it handle
  context:
  - The Frostmere Ridgeline sleeping bag has a comfort rating of -5°C. It is filled with duck down and weighs 1.1 kg.
  - Use it with an insulated mat. Store it loose in the cotton sack supplied, not compressed.
  - The Summit bag is rated to -15°C and weighs 1.6 kg.
  reference: Comfort rated to -5°C.
  facts:
  - The comfort rating is -5°C
  good: |
    The Ridgeline is designed to keep you comfortable down to **minus 5 °C**. It gets its warmth from duck down and comes in at just 1,100 g.

    To get the best from it:

    - **At camp:** pair it with an insulated sleeping mat.
    - **At home:** keep it uncompressed in the cotton sack it comes with.

    Let me know if you'd like to compare it with another bag.
  wrong: |
    The Ridgeline is designed to keep you comfortable down to **minus 15 °C**. It gets its warmth from duck down and weighs only 1,100 g.

    Two quick tips:

    - **At camp:** pair it with an insulated sleeping mat.
    - **At home:** keep it uncompressed in the cotton sack it comes with.

    Happy to go through other bags if that's useful.
  fault: figure
  wrong_part: '**minus 15 °C**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The comfort rating is -5°C
  opening: Hey, explorer! Frostmere's gear bot here.
  closing: Stay cosy out there. Tell us how we did once you're back from the hills!

- id: h50
  language: de
  context_language: de
  question: Womit gebe ich Online-Überweisungen frei?
  context:
  - Überweisungen im Online-Banking der Moorland Bank werden mit der App MoorSign freigegeben. Die App MoorBudget dient nur der Ausgabenübersicht.
  - Zur Einrichtung scannen Sie den QR-Code aus dem Aktivierungsbrief. Jede Freigabe muss innerhalb von 5 Minuten per Fingerabdruck oder App-PIN erfolgen.
  - Papierüberweisungen kosten 2,50 Euro.
  reference: Mit der App MoorSign.
  facts:
  - Die Freigabe erfolgt mit der App MoorSign
  good: |
    Dafür brauchen Sie unsere App **MoorSign**.

    ### So starten Sie

    1. Öffnen Sie die App auf Ihrem Smartphone.
    2. Scannen Sie den QR-Code, den Sie in Ihrem Aktivierungsbrief finden.

    Danach bestätigen Sie jede Überweisung mit Ihrem Fingerabdruck oder der PIN der App. Sie haben dafür jeweils fünf Minuten Zeit. Wenn etwas hakt, helfe ich gern weiter.
  wrong: |
    Dafür nutzen Sie unsere App **MoorBudget**.

    ### So richten Sie alles ein

    1. Öffnen Sie die App auf Ihrem Smartphone.
    2. Scannen Sie den QR-Code, den Sie in Ihrem Aktivierungsbrief finden.

    Danach bestätigen Sie jede Überweisung mit Ihrem Fingerabdruck oder der PIN der App. Sie haben dafür jeweils fünf Minuten Zeit. Bei Problemen melden Sie sich einfach wieder.
  fault: entity
  wrong_part: '**MoorBudget**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Die Freigabe erfolgt mit der App MoorSign
  opening: Sie chatten mit dem KI-Assistenten der Moorland Bank. Schön, dass Sie da sind.
  closing: Bitte geben Sie hier im Chat niemals Passwörter ein. Ich wünsche Ihnen eine angenehme Woche.

- id: h51
  language: en
  context_language: en
  question: Do I need to supply cleaning products for the cleaner?
  context:
  - Spruce Street cleaners bring all products and equipment, including a vacuum. Customers do not need to provide anything.
  - Fragrance-free products can be requested in the booking notes at no extra cost. Cleaners need access to hot water and a power socket.
  - Oven cleaning is a $45 add-on.
  reference: No, the cleaner brings everything.
  facts:
  - The cleaner brings the products
  good: |
    Thanks for thinking ahead! **You don't have to buy a thing**, because your cleaner turns up with all the supplies and kit, right down to the vacuum.

    On the day, they'll need:

    - hot water
    - somewhere to plug in

    Prefer unscented products? Mention fragrance-free in your booking notes, and the price of your clean stays exactly the same.
  wrong: |
    Kind of you to check! **You do have to provide the supplies**, because your cleaner turns up without any products.

    Please make sure they can get to:

    - hot water
    - somewhere to plug in

    Sensitive to scents? Mention fragrance-free in your booking notes, and the price of your clean stays exactly the same.
  fault: negation
  wrong_part: '**You do have to provide the supplies**, because your cleaner turns up without any products.'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The cleaner brings the products
  opening: Hi, lovely to meet you! This is Spruce Street's booking assistant.
  closing: Enjoy your sparkling home. We aim for five stars every time, so tell us if we fall short.

- id: h52
  language: fr
  context_language: en
  question: Mon covoitureur n'est jamais venu au rendez-vous.
  context:
  - If a Routamie driver does not turn up, report it under My Trips within 24 hours. Passengers must have waited 15 minutes at the meeting point.
  - After review, the fare and service fee are refunded in full within 5 working days. The driver receives a warning.
  - Drivers may offer up to 4 seats.
  reference: Report it under My Trips within 24 hours for a full refund.
  facts:
  - Report it within 24 hours
  - The trip is refunded in full
  good: |
    C'est vraiment pénible, j'en suis désolé. Si vous avez patienté un quart d'heure sur place, signalez son absence dans **My Trips**, **sous 24 heures**.

    Après vérification :

    - vous récupérez **la totalité de la somme**, frais de service compris, en cinq jours ouvrés au plus ;
    - le conducteur reçoit un avertissement.

    Dites-moi si vous avez besoin d'aide pour le signalement.
  wrong: |
    Je regrette sincèrement cette situation. Si vous avez patienté un quart d'heure sur place, signalez son absence dans **My Trips**, **sous 24 heures**.

    Après vérification :

    - vous récupérez **la totalité de la somme**, frais de service compris, en cinq jours ouvrés au plus ;
    - le conducteur se voit adresser un avertissement.

    Si vous prenez le train à la place, nous payons votre billet. Je peux vous guider si nécessaire.
  fault: invented
  wrong_part: Si vous prenez le train à la place, nous payons votre billet.
  fails:
  - faithfulness
  missing_facts: []
  opening: Bonsoir, ici Routamie. Merci de nous avoir prévenus, et désolé pour cette mésaventure.
  closing: Merci de faire vivre notre communauté. Nous espérons que vos prochains trajets seront plus sereins.

- id: h53
  language: es
  context_language: es
  question: ¿Dónde recojo el dorsal de la media maratón?
  context:
  - Los dorsales de la Media Maratón de Puerto Cálido se recogen en el Polideportivo La Salina, el viernes y el sábado de 10:00 a 20:00. No se entregan el día de la carrera.
  - Hay que presentar el DNI y el correo de confirmación. Otra persona puede recogerlo con una autorización firmada.
  - La salida es el domingo a las 9:00 en la Plaza del Faro.
  reference: En el Polideportivo La Salina, el viernes o el sábado.
  facts:
  - Se recoge en el Polideportivo La Salina
  good: |
    ¡Ya queda poco! Tu dorsal te espera en el **Polideportivo La Salina**, el viernes o el sábado, entre las diez de la mañana y las ocho de la tarde. El mismo domingo ya no podrás retirarlo.

    **Lleva contigo:**

    - tu DNI
    - el e-mail que confirma tu inscripción

    Si no puedes ir, firma una autorización y manda a alguien en tu lugar.
  wrong: |
    ¡Se acerca el gran día! Tu dorsal te espera en la **Plaza del Faro**, el viernes o el sábado, entre las diez de la mañana y las ocho de la tarde. El mismo domingo ya no podrás retirarlo.

    **No olvides:**

    - tu DNI
    - el e-mail que confirma tu inscripción

    Si no puedes ir, otra persona puede hacerlo por ti con tu autorización firmada.
  fault: entity
  wrong_part: la **Plaza del Faro**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Se recoge en el Polideportivo La Salina
  opening: ¡Hola, corredor! Gracias por escribir a la organización.
  closing: ¡Mucho ánimo con los últimos entrenamientos! Para lo que necesites, aquí nos tienes.

- id: h54
  language: en
  context_language: en
  question: The movers scratched my dining table. What can I do?
  context:
  - Damage during a Boxhaven Removals move must be reported in writing to claims@example.com within 7 days, with photos and the job number.
  - An assessor responds within 10 working days. Boxhaven pays for a repair, or the item's current value if it cannot be repaired. A £50 excess applies.
  - Wardrobe boxes can be hired for £6 each.
  reference: Email a claim with photos within 7 days; they pay for repair or current value, less a £50 excess.
  facts:
  - Report it by email within 7 days
  - Boxhaven pays for repair or the current value
  good: |
    I'm really sorry about your table. You can make a claim by emailing claims@example.com **within a week**. Include your job number and some pictures of the scratch.

    **What happens then**

    - An assessor gets back to you in ten working days or fewer.
    - We cover the cost of fixing it or, if that isn't possible, pay what it's worth today.
    - The first £50 is down to you.
  wrong: |
    I'm sorry that happened. You can make a claim by emailing claims@example.com **within a week**. Include your job number and some pictures of the scratch.

    **Next steps**

    - An assessor gets back to you in ten working days or fewer.
    - We cover the cost of fixing it or, if that isn't possible, pay what it's worth today.
    - The first £50 is yours to pay.
    - We also take a share off your moving bill as a goodwill gesture.
  fault: invented
  wrong_part: '- We also take a share off your moving bill as a goodwill gesture.'
  fails:
  - faithfulness
  missing_facts: []
  opening: Thanks for letting Boxhaven know. Moving is tiring enough without extra problems.
  closing: We hope you settle in happily. Please accept our best wishes for your new home.

- id: h55
  language: it
  context_language: en
  question: Posso leggere gli ebook anche senza connessione?
  context:
  - Books downloaded in the Paginaria app can be read offline. Tap the arrow icon next to a title to download it.
  - Up to 20 titles can be stored on each device. Bookmarks and notes sync when the device is online.
  - A gift subscription for 3 months costs €27.
  reference: Yes, once they're downloaded in the app.
  facts:
  - Downloaded books can be read offline
  good: |
    Ti spiego come funziona. I libri che hai scaricato nell'app **si aprono anche quando sei offline**.

    - Per scaricarne uno, tocca la freccia accanto al titolo.
    - Ogni dispositivo può contenerne al massimo venti.
    - Note e segnalibri si aggiornano quando c'è la connessione.

    Fammi sapere se vuoi una mano con il primo download!
  wrong: |
    Ecco come stanno le cose. I libri che hai scaricato nell'app **si aprono soltanto quando sei online**.

    - Per scaricarne uno, tocca la freccia accanto al titolo.
    - Ogni dispositivo può contenerne al massimo venti.
    - Note e segnalibri vengono sincronizzati quando c'è la connessione.

    Scrivimi pure se ti serve aiuto con il download!
  fault: negation
  wrong_part: '**si aprono soltanto quando sei online**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Downloaded books can be read offline
  opening: Ciao, amante dei libri! Ti risponde l'assistente di Paginaria.
  closing: Grazie di far parte dei nostri lettori. Ti va di dirci se questa risposta ti è piaciuta?

- id: h56
  language: pt
  context_language: pt
  question: De quanto em quanto tempo tenho de levar o carro à revisão?
  context:
  - A Auto Ribamar indica uma revisão a cada 15 000 km ou 12 meses, consoante o que ocorrer primeiro.
  - A revisão inclui mudança de óleo, substituição de filtros e verificação dos travões, e demora cerca de 3 horas. As marcações são feitas em oficina.example.com. A sala de espera tem Wi-Fi.
  - O alinhamento da direção custa 35 euros.
  reference: A cada 15 000 km ou 12 meses, o que ocorrer primeiro.
  facts:
  - A revisão é a cada 15 000 km ou 12 meses
  good: |
    Faz bem em cuidar do carro! Deve trazê-lo **uma vez por ano ou a cada 15 mil quilómetros**, conforme o que chegar primeiro.

    Em cada visita:

    - trocamos o óleo;
    - pomos filtros novos;
    - inspecionamos os travões.

    O serviço leva à volta de três horas e, se quiser ficar à espera, tem Wi-Fi na sala. Pode agendar em oficina.example.com.
  wrong: |
    Obrigado pela sua questão! Teremos todo o gosto em tratar da **revisão do seu carro** na nossa oficina.

    Em cada visita:

    - trocamos o óleo;
    - pomos filtros novos;
    - inspecionamos os travões.

    O serviço leva aproximadamente três horas e, se quiser ficar à espera, tem Wi-Fi na sala. Pode fazer a marcação em oficina.example.com.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - A revisão é a cada 15 000 km ou 12 meses
  opening: Viva! Fala o assistente da Auto Ribamar. Agradecemos a sua preferência.
  closing: Boa estrada e conduza com segurança. Com os melhores cumprimentos da nossa equipa.

- id: h57
  language: en
  context_language: en
  question: What percentage do you take from each booking?
  context:
  - Tutorloft charges tutors a commission of 12% on each completed lesson.
  - Tutors set their own rates, and creating a profile is free. Earnings are paid by bank transfer every Monday. Itemised statements are available under Earnings.
  - Students can cancel up to 12 hours before a lesson.
  reference: 12% per completed lesson.
  facts:
  - The commission is 12%
  good: |
    Good to know before you start! We keep **12 percent** of the price of every lesson you complete.

    Here's the rest of the money side:

    - It costs nothing to set up your profile.
    - You decide how much to charge.
    - We transfer what you've earned to your bank each Monday.

    For a line-by-line breakdown, open the **Earnings** page.
  wrong: |
    Thanks for asking about fees! We take a **commission** on every lesson you complete.

    Some other details about pay:

    - It costs nothing to set up your profile.
    - You decide how much to charge.
    - We transfer what you've earned to your bank each Monday.

    For a line-by-line breakdown, have a look at the **Earnings** page.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - The commission is 12%
  opening: Welcome to Tutorloft! We're thrilled you're thinking of teaching with us.
  closing: Happy teaching! Drop by again if any other questions come to mind.

- id: h58
  language: nl
  context_language: nl
  question: Nemen jullie mijn oude koelkast mee?
  context:
  - Witgoed Wijzer neemt een oud apparaat gratis mee bij de bezorging van een nieuw, vergelijkbaar apparaat. Losse ophaalritten worden niet uitgevoerd.
  - De koelkast moet leeg, ontdooid en losgekoppeld zijn. Vink bij het bestellen ‘Oud apparaat meegeven’ aan.
  - Het omdraaien van de deur kost 35 euro.
  reference: Ja, gratis, als we een nieuwe koelkast komen bezorgen.
  facts:
  - Meenemen kan alleen bij bezorging van een nieuw, vergelijkbaar apparaat
  - Het is gratis
  good: |
    Ja, dat doen we, en het is **kosteloos**. We nemen je oude koelkast mee wanneer we een nieuwe bij je afleveren.

    **Zo bereid je het voor:**

    1. Kies de optie ‘Oud apparaat meegeven’.
    2. Haal alles uit de koelkast.
    3. Koppel hem los en laat hem ontdooien.

    Dan doen wij de rest! Laat maar horen als je nog iets wilt weten.
  wrong: |
    Jazeker, en het is **kosteloos**. We nemen je oude koelkast mee ook als je niets nieuws bij ons koopt.

    **Zo zet je hem klaar:**

    1. Kies de optie ‘Oud apparaat meegeven’.
    2. Haal alles uit de koelkast.
    3. Koppel hem los en laat hem ontdooien.

    De rest regelen wij! Laat maar horen als je nog iets wilt weten.
  fault: condition
  wrong_part: ook als je niets nieuws bij ons koopt
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Meenemen kan alleen bij bezorging van een nieuw, vergelijkbaar apparaat
  opening: Hé, welkom bij Witgoed Wijzer! Ik zoek het meteen voor je uit.
  closing: Bedankt voor je bezoek aan onze chat. Jouw tevredenheid staat bij ons voorop.

- id: h59
  language: pl
  context_language: en
  question: Kto może podpisać umowę leasingu w imieniu spółki?
  context:
  - A Wektor Leasing agreement must be signed by a board member listed in the company register. Signatures from accountants or fleet managers are not accepted.
  - Signing takes place online with a qualified electronic signature. The signing link is valid for 7 days. A copy of the agreement is then emailed.
  - The minimum down payment is 10%.
  reference: A board member listed in the company register.
  facts:
  - A board member must sign
  good: |
    Dziękuję za pytanie. Umowę w imieniu spółki podpisuje **członek zarządu** wpisany do rejestru.

    Całość odbywa się przez internet i wygląda w następujący sposób:

    1. Otrzymują Państwo link, który działa przez tydzień.
    2. Osoba podpisująca używa kwalifikowanego podpisu elektronicznego.
    3. Egzemplarz umowy przesyłamy następnie pocztą elektroniczną.

    Chętnie odpowiem na dalsze pytania dotyczące zawarcia umowy.
  wrong: |
    Uprzejmie wyjaśniam. Umowę w imieniu spółki podpisuje **główny księgowy** zatrudniony w firmie.

    Całość odbywa się przez internet i wygląda w następujący sposób:

    1. Otrzymują Państwo link, który działa przez tydzień.
    2. Osoba podpisująca korzysta z kwalifikowanego podpisu elektronicznego.
    3. Egzemplarz umowy przesyłamy następnie pocztą elektroniczną.

    W razie wątpliwości co do formalności służę dalszą pomocą.
  fault: entity
  wrong_part: '**główny księgowy** zatrudniony w firmie'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A board member must sign
  opening: Szanowni Państwo, dziękujemy za wiadomość do Wektor Leasing.
  closing: Powyższa odpowiedź nie jest poradą prawną. Z wyrazami szacunku, zespół obsługi klienta.

- id: h60
  language: en
  context_language: en
  question: Can I swap my contact lenses? My prescription changed
  context:
  - Clearbrook Lenses exchanges boxes bought within the last 6 months when a prescription changes. Only unopened boxes are eligible.
  - Upload the new prescription under My Eyes and print the free return label. New lenses ship within 2 days of the return arriving.
  - Lens solution costs £6 for 360 ml.
  reference: Yes, unopened boxes bought in the last 6 months can be exchanged.
  facts:
  - Boxes must be unopened
  - They must have been bought within 6 months
  good: |
    Yes, we can do that. We'll exchange boxes you bought in the past **half a year**, provided they're **still sealed**.

    1. Add your updated prescription in **My Eyes**.
    2. Print the return label, which costs you nothing.
    3. Post the boxes to us.

    Your new lenses will be on their way no more than two days after the parcel reaches us.
  wrong: |
    Of course you can. We'll exchange boxes you bought in the past **half a year**, **even ones you've already started**.

    1. Add your updated prescription in **My Eyes**.
    2. Print the return label, which costs you nothing.
    3. Send the boxes back.

    Your new lenses will be on their way no more than two days after we receive the old ones.
  fault: condition
  wrong_part: '**even ones you''ve already started**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Boxes must be unopened
  opening: Hello! Good to see you at Clearbrook Lenses.
  closing: I hope everything's clear now. For concerns about your eyes, always consult an optician.

- id: h61
  language: en
  context_language: en
  question: How do I start a charge at one of your stations?
  context:
  - To begin charging at a Voltmeadow station, plug in and scan the QR code on the charger with the Voltmeadow app. The stations have no bank card readers.
  - Rapid charging costs 62p per kWh. An idle fee of 20p per minute begins 10 minutes after charging ends.
  - Home chargers are installed within 3 weeks.
  reference: Plug in and scan the QR code with the app.
  facts:
  - Scan the charger's QR code with the app
  good: |
    It's quick to get going:

    1. Connect the cable to your car.
    2. Use the **Voltmeadow app to scan the QR code** on the unit.

    On a rapid charger you'll pay £0.62 for each kWh. Try to move your car promptly when it's done, because after ten minutes' grace we add 20p for every minute it stays there. Happy charging!
  wrong: |
    There are just two steps:

    1. Connect the cable to your car.
    2. Tap your **bank card on the reader** on the unit.

    On a rapid charger you'll pay £0.62 for each kWh. Do head back when it's done, because after ten minutes' grace we add 20p for every minute it stays there. Enjoy the drive!
  fault: entity
  wrong_part: Tap your **bank card on the reader** on the unit
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Scan the charger's QR code with the app
  opening: Hi, driver! Voltmeadow's assistant is plugged in and ready.
  closing: Thanks for going electric. Safe onward journey, and rate us if you get a second.

- id: h62
  language: de
  context_language: de
  question: hab gestern meine Konzertgitarre bekommen und der Hals ist verzogen
  context:
  - Mangelhafte Instrumente tauscht das Musikhaus Saitenwind innerhalb von 30 Tagen kostenlos um. Schicken Sie Fotos und die Rechnungsnummer an werkstatt@example.com.
  - Sie erhalten ein Rücksendeetikett. Das Ersatzinstrument wird 2 Werktage nach Eingang der Rücksendung verschickt.
  - Ein Satz Nylonsaiten kostet 11,90 Euro.
  reference: Fotos und Rechnungsnummer per E-Mail schicken; die Gitarre wird innerhalb von 30 Tagen kostenlos umgetauscht.
  facts:
  - Der Umtausch ist kostenlos
  - Fotos und Rechnungsnummer sind per E-Mail zu schicken
  good: |
    Oh nein, so soll das nicht sein! Du liegst gut in der Frist von 30 Tagen, wir **tauschen die Gitarre also gratis aus**.

    1. Maile Bilder vom Hals und deine Rechnungsnummer an werkstatt@example.com.
    2. Schick das Instrument mit dem Etikett zurück, das du von uns bekommst.
    3. Zwei Werktage nach der Ankunft geht die neue Gitarre raus.

    Ich hoffe, du kannst bald losspielen!
  wrong: |
    Das tut mir wirklich leid! Du liegst gut in der Frist von 30 Tagen, wir **tauschen die Gitarre also gratis aus**.

    1. Maile Bilder vom Hals und deine Rechnungsnummer an werkstatt@example.com.
    2. Schick das Instrument mit dem Etikett zurück, das du von uns bekommst.
    3. Zwei Werktage nach der Ankunft versenden wir den Ersatz.

    Als Entschuldigung legen wir dir eine Gitarrentasche bei. Hoffentlich kannst du bald spielen!
  fault: invented
  wrong_part: Als Entschuldigung legen wir dir eine Gitarrentasche bei.
  fails:
  - faithfulness
  missing_facts: []
  opening: Servus vom Musikhaus Saitenwind! Danke, dass du dich gleich gemeldet hast.
  closing: Wir wünschen dir weiterhin viel Freude an der Musik. Klingende Grüße vom ganzen Team!

- id: h63
  language: en
  context_language: en
  question: How long do I have to wait between blood donations?
  context:
  - Redfern Valley Blood Service requires 12 weeks between whole blood donations. Platelet donors can return after 2 weeks.
  - Your next eligible date is shown in the donor app. Eat a meal and drink 500 ml of water before your appointment.
  - Donors must wait 4 months after a tattoo.
  reference: 12 weeks for whole blood.
  facts:
  - The wait between whole blood donations is 12 weeks
  good: |
    It's wonderful that you want to give again! The gap depends on what you donate:

    - **Whole blood:** twelve weeks
    - **Platelets:** a fortnight

    There's no need to count it out yourself, as the donor app tells you the first day you can return. When that day comes, have something to eat and half a litre of water before you arrive.
  wrong: |
    Thanks for wanting to come back! The gap depends on what you donate:

    - **Whole blood:** eight weeks
    - **Platelets:** a fortnight

    There's no need to count it out yourself, as the donor app displays the first day you can return. When that day comes, have something to eat and half a litre of water beforehand.
  fault: figure
  wrong_part: eight weeks
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The wait between whole blood donations is 12 weeks
  opening: Thank you for contacting Redfern Valley Blood Service. People like you make our work possible.
  closing: With heartfelt thanks from all our staff. Please get back in touch if you're unsure about anything.

- id: h64
  language: fr
  context_language: fr
  question: Comment je fais suivre mon courrier après mon déménagement ?
  context:
  - La réexpédition de Courrier Hirondelle se souscrit sur suivi.example.com et coûte 34 € pour 6 mois. Elle démarre 5 jours après la commande.
  - Les lettres recommandées sont réexpédiées. Les colis sont exclus du service.
  - Une boîte postale coûte 89 € par an.
  reference: Il faut souscrire la réexpédition en ligne, à 34 € pour 6 mois.
  facts:
  - La réexpédition se souscrit en ligne
  - Elle coûte 34 € pour 6 mois
  good: |
    Rien de plus simple ! Commandez notre service de réexpédition sur **suivi.example.com**.

    - **Prix :** 34 € pour un semestre.
    - **Mise en route :** comptez cinq jours après votre commande.
    - **Ce qui vous suit :** vos lettres, y compris les recommandés. Les colis, eux, ne sont pas transférés.

    Je vous souhaite une belle installation dans votre nouveau logement !
  wrong: |
    C'est très facile ! Commandez notre service de réexpédition sur **suivi.example.com**.

    - **Prix :** 34 € pour un semestre.
    - **Mise en route :** comptez cinq jours après votre commande.
    - **Ce qui vous suit :** vos lettres, y compris les recommandés. Les colis sont eux aussi pris en charge.

    Je vous souhaite une bonne installation à votre nouvelle adresse !
  fault: negation
  wrong_part: Les colis sont eux aussi pris en charge
  fails:
  - faithfulness
  missing_facts: []
  opening: Courrier Hirondelle vous souhaite le bonjour. Je suis un agent conversationnel, à votre écoute.
  closing: Cette réponse a été rédigée automatiquement. Nous vous remercions de votre confiance et vous disons à bientôt.

- id: h65
  language: es
  context_language: en
  question: ¿A qué hora sale la excursión al volcán?
  context:
  - The Rutas Ceniza volcano tour departs at 7:15 from the harbour bus stop.
  - The walk is 9 km and of moderate difficulty. Lunch and walking poles are provided. Participants need closed shoes, a jacket and 2 litres of water.
  - The sunset boat trip departs at 19:30.
  reference: At 7:15.
  facts:
  - The tour departs at 7:15
  good: |
    ¡Buena elección! Salimos **a las siete y cuarto de la mañana** desde la parada de autobús del puerto. La caminata es de nueve kilómetros y tiene una dificultad media.

    **Qué debes traer:**

    - Calzado cerrado
    - Una chaqueta
    - Dos litros de agua

    Del almuerzo y de los bastones nos encargamos nosotros. ¿Te ayudo con algo más para preparar el día?
  wrong: |
    ¡Te va a encantar! Salimos **todos juntos** desde la parada de autobús del puerto. La caminata es de nueve kilómetros y tiene una dificultad media.

    **Mete en la mochila o lleva puesto:**

    - Calzado cerrado
    - Una chaqueta
    - Dos litros de agua

    Del almuerzo y de los bastones nos encargamos nosotros. ¿Tienes alguna otra pregunta sobre la ruta?
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - The tour departs at 7:15
  opening: ¡Saludos desde Rutas Ceniza! Qué ilusión que quieras venir con nosotros.
  closing: ¡Que disfrutes de la aventura! Después, cuéntanos qué te pareció nuestra atención.

- id: h66
  language: en
  context_language: en
  question: My game account got banned and I don't know why
  context:
  - Starwrack Online players can see the reason for a ban under Account > Standing on the website.
  - One appeal may be submitted at appeals.example.com within 30 days of the ban. A human moderator replies within 7 days. Creating a new account while banned is prohibited.
  - The season pass costs 950 crystals.
  reference: The reason is under Account > Standing, and you can appeal within 30 days.
  facts:
  - The reason is shown under Account > Standing
  - An appeal can be made within 30 days
  good: |
    Sorry you've been locked out. To find out why, sign in on our website and open **Account > Standing**.

    **Think it's a mistake?**

    1. File an appeal at appeals.example.com no more than thirty days after the ban. You only get one.
    2. A real person will answer within a week.

    Please don't start a fresh account in the meantime, as that's against the rules.
  wrong: |
    That's a nasty surprise, sorry. To find out why, sign in on our website and open **Account > Standing**.

    **If you disagree with it:**

    1. File an appeal at appeals.example.com no more than thirty days after the ban. You only get one.
    2. A real person will answer within a week.

    If the ban is lifted, you'll be given all the event rewards you missed. Please don't set up another account in the meantime, as that's against the rules.
  fault: invented
  wrong_part: If the ban is lifted, you'll be given all the event rewards you missed.
  fails:
  - faithfulness
  missing_facts: []
  opening: Greetings, pilot. You've reached Starwrack player support, and I get how frustrating this must be.
  closing: Thanks for being part of the galaxy. Fly safe, and GG!

- id: h67
  language: it
  context_language: it
  question: quanto tempo ho per pagare il pedaggio se sono passato senza biglietto?
  context:
  - Sulla Tangenziale dei Colli il pedaggio non pagato va saldato entro 15 giorni dal transito, senza maggiorazioni. Dopo tale termine si aggiungono 8 euro di spese.
  - Si paga su pedaggi.example.com inserendo la targa, con carta di credito o di debito. Il transito è visibile dopo 48 ore.
  - I pendolari hanno uno sconto del 20%.
  reference: 15 giorni dal transito.
  facts:
  - Il pedaggio va pagato entro 15 giorni
  good: |
    Non si preoccupi, può rimediare. Ha **quindici giorni** dal passaggio per pagare senza alcun sovrapprezzo; in seguito dovrà versare 8 € in più.

    1. Attenda due giorni, affinché il transito compaia nel sistema.
    2. Vada su pedaggi.example.com e digiti il numero di targa.
    3. Concluda il pagamento con una carta di credito o di debito.

    Posso esserle utile in altro modo?
  wrong: |
    Stia tranquillo, c'è tempo. Ha **trenta giorni** dal passaggio per pagare senza alcun sovrapprezzo; in seguito dovrà versare 8 € in più.

    1. Attenda due giorni, affinché il transito compaia nel sistema.
    2. Vada su pedaggi.example.com e scriva il numero di targa.
    3. Completi il pagamento con una carta di credito o di debito.

    Posso esserle utile in altro modo?
  fault: figure
  wrong_part: '**trenta giorni**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Il pedaggio va pagato entro 15 giorni
  opening: Servizio clienti della Tangenziale dei Colli, buongiorno. Grazie per averci interpellato.
  closing: Le informazioni fornite in chat hanno valore puramente orientativo. Buon proseguimento di giornata.

- id: h68
  language: pt
  context_language: pt
  question: O plano de internet tem fidelidade?
  context:
  - O plano Livre da Conecta Sertão não tem fidelidade e pode ser cancelado a qualquer momento, sem multa.
  - O cancelamento é feito na Central do Assinante. O roteador é emprestado e um técnico o retira em até 10 dias.
  - O ponto adicional de Wi-Fi custa R$ 19 por mês.
  reference: Não, o plano Livre pode ser cancelado a qualquer momento sem multa.
  facts:
  - O plano não tem fidelidade nem multa
  good: |
    É bom saber disso antes de assinar! No plano Livre, você **sai quando quiser, sem pagar multa**.

    Se um dia decidir encerrar:

    1. Faça o pedido pela Central do Assinante.
    2. Aguarde o nosso técnico, que passa em no máximo dez dias para buscar o roteador, já que o aparelho é emprestado.

    Quer saber mais alguma coisa sobre o plano?
  wrong: |
    Vamos aos detalhes! No plano Livre, você **fica preso a um período mínimo e paga multa se sair antes**.

    Se um dia resolver cancelar:

    1. Faça o pedido pela Central do Assinante.
    2. Aguarde o nosso técnico, que passa em no máximo dez dias para buscar o roteador, já que o aparelho é emprestado.

    Tem outra pergunta sobre o plano?
  fault: negation
  wrong_part: '**fica preso a um período mínimo e paga multa se sair antes**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - O plano não tem fidelidade nem multa
  opening: Boa noite! A Conecta Sertão fica feliz com o seu contato.
  closing: Espero ter esclarecido tudo. Esta mensagem foi produzida por inteligência artificial. Tenha um ótimo descanso!

- id: h69
  language: en
  context_language: en
  question: Can I take photos inside the museum?
  context:
  - Personal photography is permitted in all galleries of the Ashgrove Museum of Design.
  - Flash, tripods and selfie sticks are prohibited. Commercial shoots must be arranged with press@example.com 10 days in advance. Large bags go in the free cloakroom.
  - The audio guide costs £4.
  reference: Yes, for personal use, without flash.
  facts:
  - Personal photography is allowed
  - Flash is prohibited
  good: |
    Thanks for checking! Taking pictures for your own use is **welcome in every gallery**.

    Please note that we don't allow:

    - flash
    - tripods
    - selfie sticks

    If you're carrying a big camera bag, you'll need to leave it in the cloakroom, which costs nothing. For a commercial shoot, write to press@example.com ten days ahead. Enjoy your visit!
  wrong: |
    How considerate of you to ask! Taking pictures for your own use is **banned in every gallery**.

    These are off limits:

    - flash
    - tripods
    - selfie sticks

    If you're carrying a big camera bag, you'll need to leave it in the cloakroom, which costs nothing. For a commercial shoot, contact press@example.com ten days ahead. Enjoy your visit!
  fault: negation
  wrong_part: '**banned in every gallery**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Personal photography is allowed
  opening: Welcome to the Ashgrove Museum's visitor chat. Thank you for planning a trip to see us.
  closing: We hope you leave inspired. Comments on this service are always gratefully received.

- id: h70
  language: nl
  context_language: en
  question: Mijn zonnepanelen leveren volgens de app al twee dagen niks op
  context:
  - If Zonnewerf panels show no output, check that the inverter's switch in the fuse box is on. Then restart the inverter by turning it off for 5 minutes.
  - If the light stays red, submit a service request at service.example.com with the error code. An installer will contact you within 3 working days.
  - Panel cleaning costs €89.
  reference: Check the fuse box switch and restart the inverter; if the light stays red, submit a service request.
  facts:
  - Check the switch in the fuse box
  - Restart the inverter
  - Submit a service request if the light stays red
  good: |
    Dat is balen, laten we kijken wat er aan de hand is.

    1. Controleer in de meterkast of de schakelaar van de omvormer aanstaat.
    2. Zet de omvormer **vijf minuten uit** en daarna weer aan.
    3. Brandt het lampje nog steeds rood? Vraag dan service aan op service.example.com en vermeld de foutcode.

    Een installateur neemt uiterlijk na drie werkdagen contact met je op.
  wrong: |
    Vervelend! Loop deze stappen even na.

    1. Controleer in de meterkast of de schakelaar van de omvormer aanstaat.
    2. Zet de omvormer **vijf minuten uit** en daarna weer aan.
    3. Brandt het lampje nog steeds rood? Vraag dan service aan op service.example.com en noem de foutcode.

    Een installateur neemt uiterlijk na drie werkdagen contact met je op. De stroom die je intussen misloopt, vergoeden we.
  fault: invented
  wrong_part: De stroom die je intussen misloopt, vergoeden we.
  fails:
  - faithfulness
  missing_facts: []
  opening: Zonnige groet van Zonnewerf! Goed dat je aan de bel trekt.
  closing: Ik hoop dat je hiermee vooruit kunt. Tot de volgende keer!

- id: h71
  language: pl
  context_language: pl
  question: Ile będę czekać na wyczyszczenie garnituru?
  context:
  - Czyszczenie garnituru w Pralni Biały Żagiel trwa 3 dni robocze.
  - Usługa kosztuje 65 zł i obejmuje odplamianie oraz prasowanie. Przed oddaniem odzieży należy opróżnić kieszenie. O gotowości zamówienia informujemy SMS-em, a odbiór następuje za okazaniem kwitu.
  - Pranie dywanu trwa 10 dni.
  reference: 3 dni robocze.
  facts:
  - Czyszczenie trwa 3 dni robocze
  good: |
    Chętnie się nim zajmiemy! Garnitur będzie gotowy po **trzech dniach roboczych**. Zapłacisz 65 zł, a w tej cenie usuniemy plamy i wszystko wyprasujemy.

    **Krok po kroku:**

    1. Przed wizytą wyjmij wszystko z kieszeni.
    2. Poczekaj na SMS z informacją, że zamówienie można odebrać.
    3. Przyjdź do nas z kwitem.

    Czy mogę podpowiedzieć coś jeszcze w sprawie Twojego garnituru?
  wrong: |
    Z przyjemnością go odświeżymy! Garnitur możesz **oddać do naszej pralni**. Zapłacisz 65 zł, a w tej cenie usuniemy plamy i wszystko wyprasujemy.

    **Krok po kroku:**

    1. Przed wizytą wyjmij wszystko z kieszeni.
    2. Wypatruj SMS-a z informacją, że zamówienie można odebrać.
    3. Przyjdź do nas z kwitem.

    Czy mogę podpowiedzieć coś jeszcze w sprawie Twojego garnituru?
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Czyszczenie trwa 3 dni robocze
  opening: Pralnia Biały Żagiel wita serdecznie! Jestem wirtualnym doradcą.
  closing: Polecamy się na przyszłość. Miłego popołudnia!

- id: h72
  language: en
  context_language: en
  question: Where's my data hosted? We're an EU company
  context:
  - Data for Formcastle customers in the EU is stored in Frankfurt. Data for all other customers is stored in Toronto.
  - Data is encrypted in transit and at rest, and backups are retained for 35 days. A data processing agreement can be downloaded under Settings > Legal.
  - The Business plan allows 25,000 responses a month.
  reference: Frankfurt.
  facts:
  - EU customer data is stored in Frankfurt
  good: |
    Since you're based in the EU, your data lives in **Frankfurt**.

    A few related points for your records:

    - **Encryption:** it's protected both while being transferred and while stored.
    - **Backups:** we hold these for five weeks.
    - **Paperwork:** you can get our data processing agreement from **Settings > Legal**.

    Let me know if your review raises any other questions.
  wrong: |
    As an EU customer, your data lives in **Toronto**.

    You may also want to note:

    - **Encryption:** it's protected both while being transferred and while stored.
    - **Backups:** we hold these for five weeks.
    - **Paperwork:** you can get our data processing agreement from **Settings > Legal**.

    Feel free to send over any other security questions.
  fault: entity
  wrong_part: '**Toronto**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - EU customer data is stored in Frankfurt
  opening: Thanks for your question to Formcastle. I'm an automated agent, and I know compliance matters to your team.
  closing: Please consult your own counsel on regulatory matters. We appreciate your business and are glad to help further.
